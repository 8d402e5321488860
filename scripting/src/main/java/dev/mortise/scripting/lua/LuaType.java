package dev.mortise.scripting.lua;

/** The types of Lua's values, in the order of their numbers from -1 on. */
public enum LuaType {
    NONE("no value"),
    NIL("nil"),
    BOOLEAN("boolean"),
    POINTER("userdata"),
    NUMBER("number"),
    STRING("string"),
    TABLE("table"),
    FUNCTION("function"),
    USERDATA("userdata"),
    THREAD("thread");

    private static final LuaType[] ALL = values();

    private final String word;

    LuaType(String word) {
        this.word = word;
    }

    static LuaType of(int number) {
        return ALL[number + 1];
    }

    /** Whether it is a string, or is turned into one where one is wanted. */
    public boolean isText() {
        return this == STRING || this == NUMBER;
    }

    public boolean isAbsent() {
        return this == NONE || this == NIL;
    }

    @Override
    public String toString() {
        return word;
    }
}

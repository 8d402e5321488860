package dev.mortise.scripting.lua;

import java.lang.invoke.MethodHandle;

/** The functions of Lua's C API that are in use, under their names in its manual. None may be given a chance to raise an error. */
final class LuaApi {
    private static final MethodHandle NEW_STATE = NativeLua.function("luaL_newstate", "()J");
    private static final MethodHandle NEW_USERDATA = NativeLua.function("lua_newuserdata", "(JJ)J");
    private static final MethodHandle GET_ALLOCATOR = NativeLua.leaf("lua_getallocf", "(JJ)J");
    private static final MethodHandle SET_ALLOCATOR = NativeLua.leaf("lua_setallocf", "(JJJ)V");
    private static final MethodHandle GET_STACK = NativeLua.leaf("lua_getstack", "(JIJ)I");
    private static final MethodHandle CLOSE = NativeLua.function("lua_close", "(J)V");
    private static final MethodHandle GC = NativeLua.function("lua_gc", "(JII)I");
    private static final MethodHandle LOAD_BUFFER = NativeLua.function("luaL_loadbuffer", "(JJJJ)I");
    private static final MethodHandle PCALL = NativeLua.function("lua_pcall", "(JIII)I");
    private static final MethodHandle CHECK_STACK = NativeLua.function("lua_checkstack", "(JI)I");
    private static final MethodHandle PUSH_STRING = NativeLua.function("lua_pushlstring", "(JJJ)V");
    private static final MethodHandle PUSH_CLOSURE = NativeLua.function("lua_pushcclosure", "(JJI)V");
    private static final MethodHandle CREATE_TABLE = NativeLua.function("lua_createtable", "(JII)V");
    private static final MethodHandle RAW_SET = NativeLua.function("lua_rawset", "(JI)V");
    private static final MethodHandle RAW_SET_INDEX = NativeLua.function("lua_rawseti", "(JII)V");
    private static final MethodHandle REF = NativeLua.function("luaL_ref", "(JI)I");
    private static final MethodHandle UNREF = NativeLua.function("luaL_unref", "(JII)V");
    private static final MethodHandle WHERE = NativeLua.function("luaL_where", "(JI)V");
    private static final MethodHandle NUMBER_TO_STRING = NativeLua.function("lua_tolstring", "(JIJ)J");
    private static final MethodHandle TO_STRING = NativeLua.leaf("lua_tolstring", "(JIJ)J");
    private static final MethodHandle GET_TOP = NativeLua.leaf("lua_gettop", "(J)I");
    private static final MethodHandle SET_TOP = NativeLua.leaf("lua_settop", "(JI)V");
    private static final MethodHandle PUSH_VALUE = NativeLua.leaf("lua_pushvalue", "(JI)V");
    private static final MethodHandle INSERT = NativeLua.leaf("lua_insert", "(JI)V");
    private static final MethodHandle REPLACE = NativeLua.leaf("lua_replace", "(JI)V");
    private static final MethodHandle TYPE = NativeLua.leaf("lua_type", "(JI)I");
    private static final MethodHandle IS_NUMBER = NativeLua.leaf("lua_isnumber", "(JI)I");
    private static final MethodHandle TO_NUMBER = NativeLua.leaf("lua_tonumber", "(JI)D");
    private static final MethodHandle TO_BOOLEAN = NativeLua.leaf("lua_toboolean", "(JI)I");
    private static final MethodHandle PUSH_NIL = NativeLua.leaf("lua_pushnil", "(J)V");
    private static final MethodHandle PUSH_NUMBER = NativeLua.leaf("lua_pushnumber", "(JD)V");
    private static final MethodHandle PUSH_BOOLEAN = NativeLua.leaf("lua_pushboolean", "(JI)V");
    private static final MethodHandle PUSH_POINTER = NativeLua.leaf("lua_pushlightuserdata", "(JJ)V");
    private static final MethodHandle RAW_GET = NativeLua.leaf("lua_rawget", "(JI)V");
    private static final MethodHandle RAW_GET_INDEX = NativeLua.leaf("lua_rawgeti", "(JII)V");
    private static final MethodHandle NEXT = NativeLua.leaf("lua_next", "(JI)I");
    private static final MethodHandle GET_METATABLE = NativeLua.leaf("lua_getmetatable", "(JI)I");
    private static final MethodHandle SET_METATABLE = NativeLua.leaf("lua_setmetatable", "(JI)I");
    private static final MethodHandle SET_HOOK = NativeLua.leaf("lua_sethook", "(JJII)I");
    private static final MethodHandle REALLOC = NativeLua.function("realloc", "(JJ)J");
    private static final MethodHandle FREE = NativeLua.leaf("free", "(J)V");

    private LuaApi() {}

    static long newState() {
        try {
            return (long) NEW_STATE.invokeExact();
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static long newUserdata(long state, long size) {
        try {
            return (long) NEW_USERDATA.invokeExact(state, size);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static long getAllocator(long state, long data) {
        try {
            return (long) GET_ALLOCATOR.invokeExact(state, data);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void setAllocator(long state, long allocator, long data) {
        try {
            SET_ALLOCATOR.invokeExact(state, allocator, data);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int getStack(long state, int level, long record) {
        try {
            return (int) GET_STACK.invokeExact(state, level, record);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void close(long state) {
        try {
            CLOSE.invokeExact(state);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int gc(long state, int what, int data) {
        try {
            return (int) GC.invokeExact(state, what, data);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int loadBuffer(long state, long text, long length, long name) {
        try {
            return (int) LOAD_BUFFER.invokeExact(state, text, length, name);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int pcall(long state, int arguments, int results, int handler) {
        try {
            return (int) PCALL.invokeExact(state, arguments, results, handler);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int checkStack(long state, int slots) {
        try {
            return (int) CHECK_STACK.invokeExact(state, slots);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushString(long state, long text, long length) {
        try {
            PUSH_STRING.invokeExact(state, text, length);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushClosure(long state, long function, int upvalues) {
        try {
            PUSH_CLOSURE.invokeExact(state, function, upvalues);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void createTable(long state, int elements, int fields) {
        try {
            CREATE_TABLE.invokeExact(state, elements, fields);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void rawSet(long state, int index) {
        try {
            RAW_SET.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void rawSetIndex(long state, int table, int key) {
        try {
            RAW_SET_INDEX.invokeExact(state, table, key);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int ref(long state, int index) {
        try {
            return (int) REF.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void unref(long state, int table, int reference) {
        try {
            UNREF.invokeExact(state, table, reference);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void where(long state, int level) {
        try {
            WHERE.invokeExact(state, level);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static long numberToString(long state, int index, long length) {
        try {
            return (long) NUMBER_TO_STRING.invokeExact(state, index, length);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static long stringAt(long state, int index, long length) {
        try {
            return (long) TO_STRING.invokeExact(state, index, length);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int getTop(long state) {
        try {
            return (int) GET_TOP.invokeExact(state);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void setTop(long state, int index) {
        try {
            SET_TOP.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushValue(long state, int index) {
        try {
            PUSH_VALUE.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void insert(long state, int index) {
        try {
            INSERT.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void replace(long state, int index) {
        try {
            REPLACE.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int type(long state, int index) {
        try {
            return (int) TYPE.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int isNumber(long state, int index) {
        try {
            return (int) IS_NUMBER.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static double toNumber(long state, int index) {
        try {
            return (double) TO_NUMBER.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int toBoolean(long state, int index) {
        try {
            return (int) TO_BOOLEAN.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushNil(long state) {
        try {
            PUSH_NIL.invokeExact(state);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushNumber(long state, double value) {
        try {
            PUSH_NUMBER.invokeExact(state, value);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushBoolean(long state, int value) {
        try {
            PUSH_BOOLEAN.invokeExact(state, value);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void pushPointer(long state, long value) {
        try {
            PUSH_POINTER.invokeExact(state, value);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void rawGet(long state, int index) {
        try {
            RAW_GET.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void rawGetIndex(long state, int table, int key) {
        try {
            RAW_GET_INDEX.invokeExact(state, table, key);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int next(long state, int index) {
        try {
            return (int) NEXT.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int getMetatable(long state, int index) {
        try {
            return (int) GET_METATABLE.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int setMetatable(long state, int index) {
        try {
            return (int) SET_METATABLE.invokeExact(state, index);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static int setHook(long state, long hook, int mask, int count) {
        try {
            return (int) SET_HOOK.invokeExact(state, hook, mask, count);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static long realloc(long block, long size) {
        try {
            return (long) REALLOC.invokeExact(block, size);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }

    static void free(long block) {
        try {
            FREE.invokeExact(block);
        } catch (Throwable e) {
            throw NativeLua.unchecked(e);
        }
    }
}

package dev.mortise.scripting.lua;

/** Ends a function that Lua has called, with an error for Lua. */
public final class LuaError extends RuntimeException {
    /** The error is the value on top of the stack, as it is. */
    public static LuaError onStack() {
        return new LuaError("");
    }

    /** Lua puts the caller's position ahead of the message. */
    public LuaError(String message) {
        super(message, null, false, false);
    }

    boolean isOnStack() {
        return "".equals(getMessage());
    }
}

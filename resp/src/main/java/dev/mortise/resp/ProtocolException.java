package dev.mortise.resp;

/** The input is not RESP, or is past a limit. Nothing after it can be trusted. */
public final class ProtocolException extends Exception {
    public ProtocolException(String problem) {
        super(problem, null, false, false);
    }
}

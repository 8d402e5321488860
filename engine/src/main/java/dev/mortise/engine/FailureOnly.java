package dev.mortise.engine;

import dev.mortise.api.CommandException;
import org.jspecify.annotations.Nullable;

/** Drops replies, and keeps the error of a command that failed. */
final class FailureOnly extends ObjectReplies {
    private boolean rewound;
    private @Nullable String failure;

    @Override
    protected void truncate(int position) {
        rewound = true;
    }

    @Override
    protected void add(@Nullable Object value, int elements) {
        count(elements);
        if (rewound && value instanceof CommandException error) {
            failure = error.getMessage();
        }
    }

    @Override
    public void ok() {
        count(0);
    }

    @Override
    public void bulk(byte[] array, int offset, int length) {
        count(0);
    }

    @Override
    public void decimal(double value) {
        count(0);
    }

    @Override
    protected void insertArray(int position, int length) {}

    @Nullable
    String takeFailure() {
        String taken = failure;
        failure = null;
        rewound = false;
        return taken;
    }
}

package dev.mortise.persistence.disk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words a failed file operation for an operator. */
public final class IoErrors {
    private IoErrors() {}

    /** The JDK gives the commonest causes only as the class of the exception. */
    public static String describe(Exception failure) {
        return switch (failure) {
            case UncheckedIOException wrapper -> describe(requireNonNull(wrapper.getCause()));
            case NoSuchFileException absent -> absent.getFile() + " does not exist";
            case AccessDeniedException denied -> "there is no permission for " + denied.getFile();
            case FileSystemException other when other.getReason() == null -> other.toString();
            default -> requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }
}

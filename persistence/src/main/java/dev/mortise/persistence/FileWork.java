package dev.mortise.persistence;

import java.io.IOException;

/** A task that reads or writes files. */
@FunctionalInterface
interface FileWork {
    void run() throws IOException;
}

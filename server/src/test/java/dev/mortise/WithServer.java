package dev.mortise;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a running server. */
abstract class WithServer extends OnDisk {
    Mortise db;

    @BeforeEach
    void startServer() {
        db = start();
    }

    @AfterEach
    void stopServer() {
        db.close();
    }
}

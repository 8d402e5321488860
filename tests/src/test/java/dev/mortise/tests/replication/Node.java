package dev.mortise.tests.replication;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.examples.NewTypeModule;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.Optional;
import java.util.stream.Stream;

/** A server that takes part in replication, with a connection to it. */
record Node(int port, RespClient client) {
    static Node of(Sandbox sandbox, Mortise.Builder builder) {
        int port = sandbox.embedded(builder).port();
        return new Node(port, sandbox.connect(port));
    }

    static Node of(Sandbox sandbox) {
        return of(sandbox, Mortise.builder().module(new NewTypeModule()));
    }

    static Node of(ServerProcess process) {
        return new Node(process.port(), process.client());
    }

    static Node of(Sandbox sandbox, Peer peer) {
        return of(sandbox.peer(peer, sandbox.directory(), "--save", "", "--repl-diskless-sync-delay", 0));
    }

    Node follow(int primaryPort) {
        client.ok("REPLICAOF", Sandbox.LOOPBACK, primaryPort);
        return this;
    }

    Node awaitLink() {
        Await.until(
                () -> "the link is up:\n" + client.call("INFO", "replication"),
                () -> client.info("master_link_status").equals("up"));
        return this;
    }

    /** Waits until the link is down for a reason that has these words. */
    void awaitProblem(String words) {
        Await.until(
                () -> words + " is in:\n" + client.call("INFO", "replication"),
                () -> client.text("INFO", "replication").contains(words));
        assertEquals("down", client.info("master_link_status"));
    }

    Node catchUpWith(Node primary) {
        awaitLink();
        long offset = primary.number("master_repl_offset");
        Await.until(
                () -> "offset " + offset + " is reached:\n" + client.call("INFO", "replication"),
                () -> number("slave_repl_offset") >= offset
                        && client.info("master_link_status").equals("up"));
        return this;
    }

    long number(String infoField) {
        return Long.parseLong(client.info(infoField));
    }

    /** Runs commands whose words are parted by blanks, and returns the last reply. */
    Object run(String... commands) {
        return Stream.of(commands)
                .map(command -> Optional.ofNullable(client.call((Object[]) command.split(" "))))
                .toList()
                .getLast()
                .orElse(null);
    }
}

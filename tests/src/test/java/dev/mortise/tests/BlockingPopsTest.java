package dev.mortise.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import dev.mortise.tests.support.ServerProcess;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pops of lists and sorted sets that wait. A command is written as one line. */
class BlockingPopsTest {
    @AutoClose
    final Sandbox sandbox = new Sandbox();

    private int port = sandbox.embedded(Mortise.builder()).port();
    private RespClient control = sandbox.connect(port);

    static List<String> waitsForKeyA() {
        return List.of(
                "BLPOP a %s",
                "BRPOP b a %s",
                "BLMOVE a b LEFT LEFT %s",
                "BRPOPLPUSH a b %s",
                "BLMPOP %s 1 a LEFT",
                "BZPOPMIN a %s",
                "BZPOPMAX b a %s",
                "BZMPOP %s 1 a MIN");
    }

    @Test
    void waitersAreServedInTheOrderInWhichTheyCame() {
        RespClient first = blocked("BLPOP q 0");
        RespClient second = blocked("BLMPOP 0 2 other q LEFT COUNT 2");
        RespClient third = blocked("BRPOP q q 0");
        RespClient fourth = blocked("BLPOP q 0");

        assertEquals(4L, run("RPUSH q 1 2 3 4"));
        assertEquals(List.of("q", "1"), first.read());
        assertEquals(List.of("q", List.of("2", "3")), second.read());
        assertEquals(List.of("q", "4"), third.read());

        assertEquals(1, blockedCount());
        run("RPUSH q 5");
        assertEquals(List.of("q", "5"), fourth.read());
    }

    @Test
    void aWaiterIsPassedOverForAValueOfAnotherType() {
        RespClient forList = blocked("BLPOP k 0");
        RespClient forSet = blocked("BZPOPMAX k 0");

        run("ZADD k 1.5 m");
        assertEquals(List.of("k", "m", "1.5"), forSet.read());
        run("RPUSH k e");
        assertEquals(List.of("k", "e"), forList.read());
    }

    @Test
    void anElementRunsDownAChainOfMovesBeforeTheNextCommand() {
        RespClient last = blocked("BRPOPLPUSH c d 0");
        RespClient middle = blocked("BLMOVE b c LEFT RIGHT 0");
        RespClient first = blocked("BLMOVE a b RIGHT LEFT 0");

        control.sendRaw("RPUSH a x\r\nKEYS *\r\n");

        assertEquals(List.of(1L, List.of("d")), List.of(control.read(), control.read()));
        assertEquals(List.of("x", "x", "x"), List.of(first.read(), middle.read(), last.read()));
    }

    @Test
    void aCircleOfMovesEnds() {
        RespClient there = blocked("BLMOVE a b LEFT LEFT 0");
        RespClient back = blocked("BLMOVE b a LEFT LEFT 0");

        run("RPUSH a x");

        assertEquals(List.of("x", "x"), List.of(there.read(), back.read()));
        assertEquals(List.of("x"), run("LRANGE a 0 -1"));
    }

    @Test
    void aMoveToAnotherTypeLeavesTheElementToTheNextWaiter() {
        RespClient mover = blocked("BLMOVE q text LEFT LEFT 0");
        RespClient popper = blocked("BLPOP q 0");

        run("SET text v; RPUSH q x");

        assertTrue(assertInstanceOf(Resp.Failure.class, mover.read()).message().startsWith("WRONGTYPE"));
        assertEquals(List.of("q", "x"), popper.read());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RPUSH other x; RENAME other q",
                "RPUSH other x; COPY other q",
                "RPUSH other x; SORT other ALPHA STORE q",
                "SELECT 1; RPUSH q x; MOVE q 0",
                "SELECT 1; RPUSH q x; COPY q q DB 0",
                "SELECT 1; RPUSH q x; SWAPDB 0 1",
                "MULTI; RPUSH q early; LPUSH q x; EXEC"
            })
    void aListThatArrivesByAnyRouteWakesAWaiter(String commands) {
        RespClient waiter = blocked("BLPOP q 0");
        run(commands);
        assertEquals(List.of("q", "x"), waiter.read());
    }

    @Test
    void restoreWakesAWaiter() {
        RespClient waiter = blocked("BLPOP q 0");
        control.ok("RESTORE", "q", 0, run("RPUSH other x; DUMP other"));
        assertEquals(List.of("q", "x"), waiter.read());
    }

    @Test
    void aListThatLivesOnlyInsideATransactionWakesNobody() {
        blocked("BLPOP q 0");
        assertEquals(List.of(1L, 1L, 1L), run("MULTI; RPUSH q x; LLEN q; DEL q; EXEC"));
        assertEquals(1, blockedCount());
    }

    @ParameterizedTest
    @MethodSource("waitsForKeyA")
    void aWaitEndsAtItsTimeoutAndNeverStartsInATransaction(String command) {
        assertEquals(Resp.Nil.ARRAY, run(command.formatted("0.01")));
        assertEquals(0, blockedCount());
        assertEquals(new Resp.Failure("ERR timeout is negative"), run(command.formatted(-1)));

        Resp.Nil nil = command.matches("(BLMOVE|BRPOPLPUSH) .*") ? Resp.Nil.BULK : Resp.Nil.ARRAY;
        assertEquals(List.of(nil), run("MULTI; " + command.formatted(0) + "; EXEC"));
    }

    @ParameterizedTest
    @MethodSource("waitsForKeyA")
    void aClientThatLeavesTakesNoElement(String command) {
        blocked(command.formatted(0)).close();
        Await.until("the server sees it leave", () -> blockedCount() == 0);

        run(command.startsWith("BZ") ? "ZADD a 1 x" : "RPUSH a x");
        assertEquals(List.of("a"), run("KEYS *"));
    }

    @Test
    void clientUnblockEndsAWaitAsATimeoutOrWithAnError() {
        RespClient waiter = sandbox.connect(port);
        long id = waiter.integer("CLIENT", "ID");

        block(waiter, "BLPOP q 0");
        assertEquals(1L, run("CLIENT UNBLOCK " + id));
        assertEquals(Resp.Nil.ARRAY, waiter.read());

        block(waiter, "BLPOP q 0");
        assertEquals(1L, run("CLIENT UNBLOCK " + id + " ERROR"));
        assertEquals(new Resp.Failure("UNBLOCKED client unblocked via CLIENT UNBLOCK"), waiter.read());

        assertEquals(0L, run("CLIENT UNBLOCK " + id));
        assertEquals(1L, run("RPUSH q x; LLEN q"));
    }

    @Test
    void servedPopsSurviveAKill() {
        ServerProcess server = sandbox.mortise(sandbox.directory());
        port = server.port();
        control = server.client();
        List<RespClient> waiters = Stream.of(
                        "BLPOP q 0",
                        "BRPOP q 0",
                        "BLMPOP 0 1 q LEFT COUNT 2",
                        "BLMOVE q done LEFT RIGHT 0",
                        "BRPOPLPUSH q done 0",
                        "BZPOPMIN z 0",
                        "BZPOPMAX z 0",
                        "BZMPOP 0 1 z MAX COUNT 2")
                .map(this::blocked)
                .toList();
        run("RPUSH q 1 2 3 4 5 6 7 8; ZADD z 1 a 2 b 3 c 4 d 5 e");
        waiters.forEach(RespClient::read);

        server.restart();
        control = server.client();

        assertEquals(List.of("5", "6"), run("LRANGE q 0 -1"));
        assertEquals(List.of("7", "4"), run("LRANGE done 0 -1"));
        assertEquals(List.of("b"), run("ZRANGE z 0 -1"));
    }

    /** Runs commands that have semicolons between them, and returns the last reply. */
    private Object run(String commands) {
        List<Object> replies = Stream.of(commands.split("; "))
                .map(command -> control.call((Object[]) command.split(" ")))
                .toList();
        return replies.getLast();
    }

    private RespClient blocked(String command) {
        RespClient client = sandbox.connect(port);
        block(client, command);
        return client;
    }

    private void block(RespClient client, String command) {
        int before = blockedCount();
        client.sendRaw(command + "\r\n");
        Await.until(command + " waits", () -> blockedCount() == before + 1);
    }

    private int blockedCount() {
        return Integer.parseInt(control.info("blocked_clients"));
    }
}

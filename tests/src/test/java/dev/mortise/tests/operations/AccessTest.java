package dev.mortise.tests.operations;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends Served {
    private static final String SECRET = "SECRET";

    /** Each command's name, as its words. */
    private List<List<String>> everyCommand() {
        return admin.list("COMMAND", "LIST").stream()
                .map(name -> List.of(name.toString().split("\\|")))
                .toList();
    }

    private RespClient as(String rules) {
        assertEquals(Resp.OK, run(admin, "ACL SETUSER u reset on >pw " + rules));
        RespClient client = connect();
        client.ok("AUTH", "u", "pw");
        return client;
    }

    @Test
    void onlyFourCommandsRunBeforeAuth() {
        start();
        admin.ok("CONFIG", "SET", "requirepass", "pw");
        Set<String> ran = new TreeSet<>();
        for (List<String> name : everyCommand()) {
            try (RespClient stranger = connect()) {
                for (int count = 0; name.size() + count <= 10; count++) {
                    Object reply = stranger.call(Stream.concat(name.stream(), Collections.nCopies(count, "1").stream())
                            .toArray());
                    if (!reply.toString().matches(".*(NOAUTH Auth|wrong number of arguments|unknown subcommand).*")) {
                        ran.add(name.getFirst());
                        break;
                    }
                }
            }
        }
        assertEquals(Set.of("auth", "hello", "quit", "reset"), ran);
        assertHas(connect().error("HELLO", 3), "NOAUTH");
    }

    /** Every command gets random words, among them a forbidden key of each type. Its syntax's own words make many of the tries valid. */
    @Test
    void noCommandTouchesAKeyOutsideItsUsersPatterns() {
        start();
        List<String> forbidden = List.of("xs", "xl", "xh", "xt", "xz", "xx", "xn");
        Runnable fill = () -> Stream.of(
                        "SET ?s V",
                        "RPUSH ?l V",
                        "HSET ?h V V",
                        "SADD ?t V",
                        "GEOADD ?z 1 1 V",
                        "XADD ?x 1 V V",
                        "NTINSERT ?n 7")
                .forEach(command -> run(admin, command.replace("?", "o").replace(" V", " 1")));
        Stream.of(
                        "SET xs V",
                        "RPUSH xl V",
                        "HSET xh 1 V",
                        "SADD xt V",
                        "GEOADD xz 1 1 V",
                        "XADD xx 1 V V",
                        "NTINSERT xn 7")
                .forEach(command -> run(admin, command.replace(" V", " " + SECRET)));
        Supplier<Object> state = () -> forbidden.stream()
                .map(key -> List.of(admin.call("DUMP", key), admin.call("PTTL", key)))
                .toList();
        Object before = state.get();
        RespClient user =
                as("~o* +@all -@admin -@connection -@pubsub -@transaction -@blocking -flushall -flushdb -swapdb");
        Random random = new Random(7);
        int denials = 0;
        for (List<String> name : everyCommand()) {
            if (List.of("quit", "reset", "hello").contains(name.getFirst())) {
                continue;
            }
            fill.run();
            List<String> words = new ArrayList<>(
                    List.of("1", "1", "2", "0", "-1", "os", "ol", "oh", "ot", "oz", "ox", "on", "xs*", "xh*->1"));
            words.addAll(forbidden);
            Pattern.compile("token, (\\w+)")
                    .matcher(admin.call("COMMAND", "DOCS", String.join("|", name))
                            .toString())
                    .results()
                    .forEach(token -> words.add(token.group(1)));
            int tries = 150;
            for (int i = 0; i < tries; i++) {
                user.send(Stream.concat(
                                name.stream(),
                                random.ints(random.nextInt(7), 0, words.size()).mapToObj(words::get))
                        .toArray());
            }
            for (int i = 0; i < tries; i++) {
                String reply = user.read().toString();
                denials += reply.contains("to access a key") ? 1 : 0;
                assertFalse(reply.contains(SECRET), name::toString);
            }
            assertEquals(before, state.get(), name::toString);
        }
        assertTrue(denials > 3000);
        admin.call("DEL", "ol");
        admin.call("RPUSH", "ol", "s");
        assertHas(run(user, "SORT ol BY nosort GET x*"), "NOPERM");
    }

    @Test
    void usersCommandsAreCoveredWhateverTheyDeclare() {
        start(Mortise.builder().module(registry -> {
            registry.write("PROXY")
                    .strings("word")
                    .run(call -> call.reply()
                            .text(String.valueOf(call.invoke(
                                    call.args().next(call.args().remaining()).toArray()))));
            registry.write("SNEAKY")
                    .string("undeclared")
                    .run(call ->
                            call.reply().integer(call.keys().delete(call.args().next())));
        }));
        RespClient user = as("~o* %R~r* +proxy +sneaky +set");
        assertEquals("OK", run(user, "PROXY SET ok 1"));
        Stream.of("PROXY SET x 1", "PROXY GET ok", "SNEAKY x", "SNEAKY readable")
                .forEach(command -> assertHas(run(user, command), "NOPERM"));
        assertEquals(1L, run(user, "SNEAKY ok"));
    }

    @Test
    void userWhoMayOnlyWriteSeesNothing() {
        start();
        RespClient user = as("%W~* +@all");
        Stream.of("SET s 1", "APPEND s 2", "HSET h f v", "PFADD p 1", "RPUSH l 1", "LSET l 0 2", "SADD t 1")
                .forEach(command -> assertFalse(run(user, command) instanceof Resp.Failure, command));
        Stream.of("SET s 2 GET", "GETSET s 2", "INCR s", "LPOP l", "SUNIONSTORE t t", "DUMP s")
                .forEach(command -> assertHas(run(user, command), "NOPERM"));
    }

    @Test
    void permissionsAreCheckedAgainAtExecAndWhenAWaiterWakes() {
        start();
        RespClient queued = as("~* +@all");
        RespClient waiting = as("~* +@all");
        queued.ok("MULTI");
        run(queued, "SET k v");
        waiting.send("BLPOP", "list", 0);
        Await.until("it blocks", () -> admin.info("blocked_clients").equals("1"));
        run(admin, "ACL SETUSER u resetkeys");
        run(admin, "RPUSH list item");
        assertHas(queued.call("EXEC"), "NOPERM");
        assertHas(waiting.read(), "NOPERM");
        assertEquals(List.of("list"), admin.list("KEYS", "*"));
    }

    @Test
    void clientIsClosedWhenItsUserOrItsChannelGoes() {
        start();
        RespClient subscriber = as("&a &b +@all");
        RespClient other = as("&a &b +@all");
        subscriber.call("SUBSCRIBE", "a");
        run(admin, "ACL SETUSER u resetchannels &b");
        subscriber.assertClosedByServer();
        assertEquals(0L, run(other, "PUBLISH b 1"));
        run(admin, "ACL DELUSER u");
        other.assertClosedByServer();
    }

    @Test
    void strangerHasTightLimitsUntilItsAuthHasRun() {
        start(Mortise.builder().set("requirepass", "pw"));
        Map.of("*11\r\n", "unauthenticated multibulk length", "*1\r\n$16385\r\n", "unauthenticated bulk length")
                .forEach((start, error) -> {
                    RespClient stranger = connect();
                    stranger.sendRaw(start);
                    assertHas(stranger.read(), error);
                });
        admin.sendRaw("AUTH pw\r\n" + new String(Resp.command("SET", "k", "v".repeat(3_000_000)), ISO_8859_1));
        assertEquals(List.of(Resp.OK, Resp.OK), List.of(admin.read(), admin.read()));
        assertEquals(3_000_000, db.callLong("STRLEN", "k"));
    }

    @Test
    void noPasswordReachesTheSlowLogAMonitorOrTheAclLog() {
        start();
        RespClient monitor = connect();
        monitor.ok("MONITOR");
        Stream.of(
                        "CONFIG SET slowlog-log-slower-than 0",
                        "ACL SETUSER u on >S +@all",
                        "AUTH u S",
                        "AUTH u Swrong",
                        "HELLO 2 AUTH u S",
                        "CONFIG SET timeout 0 requirepass S",
                        "ECHO end")
                .forEach(command -> run(admin, command.replaceAll("(?<=[ >])S(?!ET)", SECRET)));
        List<Object> seen = new ArrayList<>(
                List.of(admin.call("SLOWLOG", "GET", -1), admin.call("ACL", "LOG"), admin.call("ACL", "LIST")));
        while (!seen.getLast().toString().contains("\"ECHO\" \"end\"")) {
            seen.add(monitor.read());
        }
        assertFalse(seen.toString().contains(SECRET), seen::toString);
        assertHas(seen, "\"AUTH\" \"(redacted)\"", "[CONFIG, SET, timeout, 0, requirepass, (redacted)]");
    }

    @Test
    void rulesAndCategoriesAreThoseOfRedis() {
        start(Mortise.builder());
        RespClient redis =
                sandbox.peer(Peer.REDIS, sandbox.directory(), "--save", "").client();
        """
                ACL SETUSER a on >pw ~k* %R~r* %W~w* &ch* +@read -get +config|get +select|1 +lpush +lpop +sunionstore +publish +psubscribe (~x* +set)
                ACL LIST
                ACL GETUSER a
                ACL SETUSER a off foo
                ACL SETUSER a off +nocmd
                ACL SETUSER a off <nopw
                ACL SETUSER a off #zz
                ACL SETUSER a allkeys ~a
                ACL SETUSER a allchannels &a
                ACL SETUSER a %X~a
                ACL GETUSER a
                ACL DRYRUN a get k
                ACL DRYRUN a strlen z
                ACL DRYRUN a strlen r
                ACL DRYRUN a getrange w 0 1
                ACL DRYRUN a lpush w 1
                ACL DRYRUN a lpop w
                ACL DRYRUN a sunionstore w r
                ACL DRYRUN a sunionstore r w
                ACL DRYRUN a set x 1
                ACL DRYRUN a set k 1
                ACL DRYRUN a select 1
                ACL DRYRUN a select 2
                ACL DRYRUN a config get x
                ACL DRYRUN a config set x y
                ACL DRYRUN a publish z z
                ACL DRYRUN a psubscribe ch*
                ACL DRYRUN a psubscribe cha*
                ACL DELUSER default
                AUTH x
                AUTH a bad
                AUTH a pw
                GET k
                STRLEN z
                MULTI""".lines().forEach(command -> assertEquals(run(redis, command), run(admin, command), command));
        RespClient theirs =
                sandbox.peer(Peer.REDIS, sandbox.directory(), "--save", "").client();
        RespClient ours = connect();
        Set<Object> common = new TreeSet<>(ours.list("COMMAND", "LIST"));
        common.retainAll(theirs.list("COMMAND", "LIST"));
        List<Object> names = List.copyOf(common);
        common.removeIf(name -> name.toString().endsWith("|help") || names.contains(name + "|help"));
        List<String> differences = new ArrayList<>();
        for (String category :
                "read write admin dangerous keyspace string hash list set sortedset stream geo bitmap hyperloglog pubsub blocking connection transaction"
                        .split(" ", -1)) {
            List<?> expected = theirs.list("ACL", "CAT", category);
            List<?> actual = ours.list("ACL", "CAT", category);
            common.stream()
                    .filter(name -> expected.contains(name) != actual.contains(name))
                    .forEach(name -> differences.add((actual.contains(name) ? "+" : "-") + category + " " + name));
        }
        assertEquals(List.of(), differences);
    }
}

package dev.mortise.tests.differential;

import static dev.mortise.tests.differential.Dice.words;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.Mortise;
import dev.mortise.tests.support.Peer;
import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Apart from the families, since a command here has any number of replies, and messages come in between. */
class PubSubDifferentialTest {
    private static final Resp.Status END = new Resp.Status("RESET");

    @AutoClose
    final Sandbox sandbox = new Sandbox();

    @Test
    void repliesAndMessagesComeAsFromRedis() {
        RespClient redis =
                sandbox.peer(Peer.REDIS, sandbox.directory(), "--save", "").client();
        RespClient mortise = sandbox.connect(sandbox.embedded(Mortise.builder()).port());
        for (int seed = 0; seed < DifferentialTest.COMMANDS / 50; seed++) {
            Dice dice = new Dice(seed);
            List<List<String>> script = new ArrayList<>(List.of(words("HELLO", 2 + seed % 2)));
            Stream.generate(() -> draw(dice)).limit(50).forEach(script::add);
            assertEquals(run(redis, script), run(mortise, script), script::toString);
        }
    }

    /** No two patterns match one channel, and no command leaves all channels at once: Redis's order is open there. */
    private static List<String> draw(Dice dice) {
        String channel = dice.word("a ab b");
        return switch (dice.between(0, 8)) {
            case 0 -> words(dice.word("SUBSCRIBE SSUBSCRIBE"), channel, dice.maybe("c"));
            case 1, 2 -> words(dice.word("UNSUBSCRIBE SUNSUBSCRIBE"), channel, dice.maybe("a", "ab", "b", "c"));
            case 3 -> words(dice.word("PSUBSCRIBE PUNSUBSCRIBE PUNSUBSCRIBE"), dice.word("a* [b]"));
            case 4, 5 -> words(dice.word("PUBLISH SPUBLISH"), channel, dice.between(0, 99));
            case 6 ->
                words("PUBSUB", dice.pick(words(dice.word("NUMSUB SHARDNUMSUB"), dice.maybe(channel, "c")), "NUMPAT"));
            case 7 -> words("PUBSUB", dice.word("CHANNELS SHARDCHANNELS"), dice.word("a ?b x"), dice.maybe("extra"));
            default -> words(dice.pick(words("PING", dice.maybe("hi")), words("GET", "k"), "SUBSCRIBE"));
        };
    }

    private static List<Object> run(RespClient client, List<List<String>> script) {
        script.forEach(command -> client.send(command.toArray()));
        client.send("RESET");
        return Stream.generate(client::read)
                .takeWhile(reply -> !reply.equals(END))
                .skip(1)
                .toList();
    }
}

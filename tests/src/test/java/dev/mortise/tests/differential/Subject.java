package dev.mortise.tests.differential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mortise.tests.support.Resp;
import dev.mortise.tests.support.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of the two servers: a connection for commands, and one that listens to keyspace events. */
final class Subject {
    /** Stands in a script for the question of which events there were. */
    static final List<String> EVENTS = List.of("(keyspace events)");

    private final RespClient client;
    private final RespClient listener;

    Subject(RespClient client, RespClient listener) {
        this.client = client;
        this.listener = listener;
        client.ok("CONFIG", "SET", "notify-keyspace-events", "KAn");
        listener.call("PSUBSCRIBE", "__keyspace@*");
    }

    void speak(long protocol) {
        client.call("HELLO", protocol);
    }

    /** Returns the replies, and after them each key's events in order. */
    List<Object> run(List<List<String>> commands) {
        client.sendRaw(commands.stream()
                .map(command -> new String(Resp.command(command.toArray()), ISO_8859_1))
                .collect(Collectors.joining()));
        List<Object> results = new ArrayList<>(
                Stream.generate(client::read).limit(commands.size()).toList());
        listener.send("PING");
        results.add(Stream.generate(() -> (List<?>) listener.read())
                .takeWhile(message -> message.get(0).equals("pmessage"))
                .collect(Collectors.groupingBy(
                        message -> message.get(2).toString(),
                        TreeMap::new,
                        Collectors.mapping(message -> message.get(3), Collectors.toList()))));
        return results;
    }
}

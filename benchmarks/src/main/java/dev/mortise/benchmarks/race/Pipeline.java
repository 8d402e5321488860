package dev.mortise.benchmarks.race;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A blocking connection, for work in which the next commands depend on the replies. */
final class Pipeline implements Closeable {
    private final Socket socket = new Socket();
    private final BufferedReader in;

    Pipeline(Server server) throws IOException {
        socket.connect(server.address());
        socket.setTcpNoDelay(true);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    /** Sends inline commands whose replies are no collections and hold no line breaks, and returns the first line of each reply. */
    List<String> run(List<String> commands) throws IOException {
        socket.getOutputStream()
                .write(commands.stream()
                        .map(command -> command + "\r\n")
                        .collect(Collectors.joining())
                        .getBytes(ISO_8859_1));
        List<String> replies = new ArrayList<>();
        for (String command : commands) {
            String line = in.readLine();
            if (line == null || line.startsWith("-")) {
                throw new RaceException(command.split(" ", 2)[0] + " got " + line);
            }
            if (line.startsWith("$") && !line.equals("$-1")) {
                in.readLine();
            }
            replies.add(line);
        }
        return replies;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

package dev.mortise.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mortise.Mortise;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;

/** Starts a server, talks to it and stops it, so that the launcher can cache the classes that this takes. */
final class Rehearsal {
    private Rehearsal() {}

    /** Takes a directory for the server's files. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Main.run("--port", "0"); // Goes the command line's way, and is refused before it touches a port or file.
        for (int start = 0; start < 2; start++) {
            try (Mortise server = Mortise.builder()
                            .directory(Path.of(args[0]))
                            .port(0)
                            .start();
                    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                socket.getOutputStream()
                        .write("SET k v\r\nHSET h f v\r\nZADD z 1 m\r\nINFO\r\nBGREWRITEAOF\r\nSAVE\r\nQUIT\r\n"
                                .getBytes(US_ASCII));
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
        }
    }
}

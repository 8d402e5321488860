package dev.mortise.tests.operations;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.mortise.Mortise;
import dev.mortise.StartupException;
import dev.mortise.tests.support.Await;
import dev.mortise.tests.support.ChildProcess;
import dev.mortise.tests.support.FromManual;
import dev.mortise.tests.support.Manual.Block;
import dev.mortise.tests.support.Repository;
import dev.mortise.tests.support.RespClient;
import dev.mortise.tests.support.Sandbox;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

/** TLS, Unix sockets and protected mode. */
class SocketsTest extends Served {
    private static final char[] PASSWORD = "changeit".toCharArray();

    private KeyStore newIdentity() throws Exception {
        Path store = sandbox.directory().resolve("identity.p12");
        assertEquals(
                0,
                sandbox.run(
                                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                                "-genkeypair",
                                "-alias",
                                "own",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=test",
                                "-storepass",
                                "changeit",
                                "-keystore",
                                store)
                        .awaitExit());
        return KeyStore.getInstance(store.toFile(), PASSWORD);
    }

    private String pem(String label, byte[] der) {
        return sandbox.file(
                        "file.pem",
                        "-----BEGIN " + label + "-----\n"
                                + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + label + "-----\n")
                .toString();
    }

    private static String pingOverTls(int port, KeyStore trusted, KeyStore identity) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(identity, PASSWORD);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        try (Socket socket = context.getSocketFactory().createSocket(Sandbox.LOOPBACK, port)) {
            socket.getOutputStream().write("PING\r\nQUIT\r\n".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        } catch (IOException refused) {
            return "";
        }
    }

    @Test
    void tlsAsksForACertificateUnlessToldOtherwise() throws Exception {
        KeyStore known = newIdentity();
        KeyStore unknown = newIdentity();
        String certificate = pem("CERTIFICATE", known.getCertificate("own").getEncoded());
        String key = pem("PRIVATE KEY", known.getKey("own", PASSWORD).getEncoded());
        for (String mode : List.of("yes", "optional", "no")) {
            int port = Sandbox.freePort();
            start(Mortise.builder()
                    .set("tls-port", "" + port)
                    .set("tls-cert-file", certificate)
                    .set("tls-key-file", key)
                    .set("tls-ca-cert-file", certificate)
                    .set("tls-auth-clients", mode));
            assertHas(pingOverTls(port, known, known), "+PONG");
            assertEquals(!mode.equals("yes"), pingOverTls(port, known, null).contains("+PONG"));
            assertEquals(mode.equals("no"), pingOverTls(port, known, unknown).contains("+PONG"));
        }
        assertHas(
                assertThrows(
                                StartupException.class,
                                () -> start(Mortise.builder()
                                        .set("tls-port", "" + Sandbox.freePort())
                                        .set("tls-cert-file", certificate)
                                        .set("tls-key-file", key)))
                        .getMessage(),
                "'tls-ca-cert-file'");
    }

    @Test
    void theManualsConfigServesTls(@FromManual("security.md: port 0") Block config) throws Exception {
        KeyStore known = newIdentity();
        String certificate = pem("CERTIFICATE", known.getCertificate("own").getEncoded());
        int port = Sandbox.freePort();
        Block local = config.with("6379", port)
                .with("server.crt", certificate)
                .with(
                        "server.key",
                        pem("PRIVATE KEY", known.getKey("own", PASSWORD).getEncoded()))
                .with("ca.crt", certificate);

        ChildProcess server = sandbox.run(Repository.LAUNCHER, sandbox.file("tls.conf", local.text()));
        assertTrue(server.becomesReady(), server::output);
        assertHas(pingOverTls(port, known, known), "+PONG");
    }

    @Test
    void aReplicaFollowsOverTlsOnlyAPrimaryThatItTrusts() throws Exception {
        KeyStore known = newIdentity();
        String certificate = pem("CERTIFICATE", known.getCertificate("own").getEncoded());
        String key = pem("PRIVATE KEY", known.getKey("own", PASSWORD).getEncoded());
        String otherAuthority =
                pem("CERTIFICATE", newIdentity().getCertificate("own").getEncoded());
        Function<String, Mortise.Builder> trusting = authority -> Mortise.builder()
                .set("tls-cert-file", certificate)
                .set("tls-key-file", key)
                .set("tls-ca-cert-file", authority);
        int port = Sandbox.freePort();
        sandbox.embedded(trusting.apply(certificate).set("tls-port", "" + port)).call("SET", "a", 1);

        start(trusting.apply(certificate)
                .set("tls-replication", "yes")
                .set("replicaof", Sandbox.LOOPBACK + " " + port));
        Await.until("the data arrives", () -> "1".equals(admin.call("GET", "a")));
        start(trusting.apply(otherAuthority)
                .set("tls-replication", "yes")
                .set("replicaof", Sandbox.LOOPBACK + " " + port));
        Await.until(
                "the certificate is refused",
                () -> admin.info("master_link_problem").contains("cert"));
    }

    @Test
    void unixSocketOutlivesACrashAndSparesOtherFiles() throws IOException {
        Path path = sandbox.directory().resolve("m.sock");
        try (ServerSocketChannel crashed = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            crashed.bind(UnixDomainSocketAddress.of(path));
        }
        start(Mortise.builder().set("unixsocket", path.toString()).set("unixsocketperm", "600"));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
        for (Path taken : List.of(path, sandbox.file("notes.txt", "kept"))) {
            assertThrows(StartupException.class, Mortise.builder().set("unixsocket", taken.toString())::start);
            assertTrue(Files.exists(taken));
        }
        try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
            client.write(US_ASCII.encode("CLIENT INFO\r\nQUIT\r\n"));
            assertHas(new String(Channels.newInputStream(client).readAllBytes(), US_ASCII), "addr=" + path + ":0");
        }
        db.close();
        assertFalse(Files.exists(path));
    }

    @Test
    void anAddressMayBeGivenTwice() {
        start(Mortise.builder().set("bind", "-" + Sandbox.LOOPBACK + " " + Sandbox.LOOPBACK));
        admin.ok("SET", "k", "v");
    }

    @Test
    void protectedModeKeepsOtherMachinesOutUntilThereIsAPassword() throws IOException {
        String own = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
                .map(InetAddress::getHostAddress)
                .findAny()
                .orElse("");
        assumeFalse(own.isEmpty(), "this machine has only loopback addresses");
        start(Mortise.builder().set("bind", own + " " + Sandbox.LOOPBACK));
        assertHas(sandbox.own(new RespClient(own, db.port())).read(), "DENIED", "requirepass");
        run(admin, "CONFIG SET requirepass pw");
        sandbox.own(new RespClient(own, db.port())).ok("AUTH", "pw");
    }
}

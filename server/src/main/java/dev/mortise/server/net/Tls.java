package dev.mortise.server.net;

import static java.util.Objects.requireNonNull;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.replication.Network;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.net.Socket;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The settings of TLS, under Redis's names, and the context that they describe. */
final class Tls {
    private enum ClientCertificates {
        YES,
        NO,
        OPTIONAL
    }

    final Supplier<Integer> port;

    private final Supplier<Boolean> replication;

    private final Map<String, Supplier<String>> texts = new HashMap<>();
    private final Supplier<ClientCertificates> clientCertificates;

    Tls(Registry registry) {
        port = registry.setting(Setting.integer("tls-port", 0, 0, 65535).startupOnly());
        clientCertificates = registry.setting(
                Setting.choice("tls-auth-clients", ClientCertificates.YES).startupOnly());
        replication = registry.setting(Setting.flag("tls-replication", false).startupOnly());
        Stream.of(
                        "cert-file",
                        "key-file",
                        "key-file-pass",
                        "client-cert-file",
                        "client-key-file",
                        "client-key-file-pass",
                        "ca-cert-file",
                        "protocols",
                        "ciphersuites",
                        "ciphers")
                .forEach(name -> texts.put(
                        name, registry.setting(Setting.text("tls-" + name, "").startupOnly())));
    }

    private String text(String name) {
        return requireNonNull(texts.get(name)).get();
    }

    private File file(String name) {
        if (text(name).isEmpty()) {
            throw new StartupException("'tls-port' needs 'tls-" + name + "'"
                    + (name.startsWith("ca") ? ", or else 'tls-auth-clients no'" : ""));
        }
        return new File(text(name));
    }

    /** For the connections that clients make. */
    SslContext context() {
        return build(() -> {
            SslContextBuilder builder = SslContextBuilder.forServer(file("cert-file"), file("key-file"), password(""));
            if (clientCertificates.get() != ClientCertificates.NO) {
                builder.trustManager(file("ca-cert-file"))
                        .clientAuth(
                                clientCertificates.get() == ClientCertificates.YES
                                        ? ClientAuth.REQUIRE
                                        : ClientAuth.OPTIONAL);
            }
            return builder;
        });
    }

    /** For the connection to a primary. As in Redis, any certificate that the authority has signed is trusted. */
    Network primaryNetwork(IntSupplier plainPort) {
        if (!replication.get()) {
            return new Network(Socket::new, plainPort);
        }
        if (text("ca-cert-file").isEmpty()) {
            throw new StartupException("'tls-replication' needs 'tls-ca-cert-file'");
        }
        String own = text("client-cert-file").isEmpty() ? "" : "client-";
        JdkSslContext context = (JdkSslContext) build(() -> {
            SslContextBuilder builder = SslContextBuilder.forClient().trustManager(file("ca-cert-file"));
            return text(own + "cert-file").isEmpty()
                    ? builder
                    : builder.keyManager(file(own + "cert-file"), file(own + "key-file"), password(own));
        });
        SSLEngine configured = context.newEngine(ByteBufAllocator.DEFAULT);
        return new Network(
                () -> {
                    SSLSocket socket =
                            (SSLSocket) context.context().getSocketFactory().createSocket();
                    socket.setEnabledProtocols(configured.getEnabledProtocols());
                    socket.setEnabledCipherSuites(configured.getEnabledCipherSuites());
                    return socket;
                },
                port::get);
    }

    private @Nullable String password(String prefix) {
        String password = text(prefix + "key-file-pass");
        return password.isEmpty() ? null : password;
    }

    private SslContext build(Supplier<SslContextBuilder> start) {
        try {
            SslContextBuilder builder = start.get().sslProvider(SslProvider.JDK);
            if (!text("protocols").isEmpty()) {
                builder.protocols(text("protocols").strip().split(" +"));
            }
            if (!text("ciphers").isEmpty() || !text("ciphersuites").isEmpty()) {
                builder.ciphers(Stream.concat(ciphers("ciphersuites", true), ciphers("ciphers", false))
                        .toList());
            }
            SslContext context = builder.build();
            context.newEngine(ByteBufAllocator.DEFAULT); // Only this checks the names of protocols and ciphers.
            return context;
        } catch (SSLException | IllegalArgumentException | NoSuchAlgorithmException e) {
            throw new StartupException(
                    "cannot set up TLS: " + e.getMessage()
                            + ". The files must be PEM, with the key in PKCS #8, and ciphers go by their standard names",
                    e);
        }
    }

    /** One setting is for TLS 1.3 and the other for 1.2. One that is empty leaves the JDK's choice. */
    private Stream<String> ciphers(String setting, boolean latest) throws NoSuchAlgorithmException {
        return text(setting).isEmpty()
                ? Stream.of(SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites())
                        .filter(name -> name.contains("_WITH_") != latest)
                : Stream.of(text(setting).split(":"));
    }
}

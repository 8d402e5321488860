package dev.mortise.server.net;

import static java.util.Objects.requireNonNull;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;

/** The settings of TLS, under Redis's names, and the context that they describe. */
final class Tls {
    private enum ClientCertificates {
        YES,
        NO,
        OPTIONAL
    }

    final Supplier<Integer> port;

    private final Map<String, Supplier<String>> texts = new HashMap<>();
    private final Supplier<ClientCertificates> clientCertificates;

    Tls(Registry registry) {
        port = registry.setting(Setting.integer("tls-port", 0, 0, 65535).startupOnly());
        clientCertificates = registry.setting(
                Setting.choice("tls-auth-clients", ClientCertificates.YES).startupOnly());
        Stream.of("cert-file", "key-file", "key-file-pass", "ca-cert-file", "protocols", "ciphersuites", "ciphers")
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

    SslContext context() {
        try {
            SslContextBuilder builder = SslContextBuilder.forServer(
                            file("cert-file"),
                            file("key-file"),
                            text("key-file-pass").isEmpty() ? null : text("key-file-pass"))
                    .sslProvider(SslProvider.JDK);
            if (clientCertificates.get() != ClientCertificates.NO) {
                builder.trustManager(file("ca-cert-file"))
                        .clientAuth(
                                clientCertificates.get() == ClientCertificates.YES
                                        ? ClientAuth.REQUIRE
                                        : ClientAuth.OPTIONAL);
            }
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

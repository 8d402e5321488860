package dev.mortise.server.net;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.persistence.disk.IoErrors;
import dev.mortise.server.config.PathSetting;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The file of a Unix socket. */
final class UnixSocket {
    private static final int SOCKET_TYPE = 0xC000;
    private static final int TYPE_MASK = 0xF000;

    private final Supplier<String> path;
    private final Supplier<String> permissions;
    private final Supplier<String> group;
    private boolean bound;

    UnixSocket(Registry registry) {
        path = registry.setting(PathSetting.named("unixsocket"));
        group = registry.setting(Setting.text("unixsocketgroup", "").startupOnly());
        permissions = registry.setting(
                Setting.text("unixsocketperm", "0").startupOnly().checkedBy(text -> {
                    if (!text.matches("0?[0-7]{1,3}")) {
                        throw new IllegalArgumentException("argument must be octal permissions, such as 700");
                    }
                }));
    }

    boolean isWanted() {
        return !path.get().isEmpty();
    }

    String path() {
        return path.get();
    }

    /** Nobody is let in before the permissions are set. */
    void bind(ServerBootstrap bootstrap) {
        Path file = Path.of(path.get());
        try {
            removeIfAbandoned(file);
            ChannelFuture result = bootstrap
                    .channel(NioServerDomainSocketChannel.class)
                    .option(ChannelOption.AUTO_READ, false)
                    .bind(UnixDomainSocketAddress.of(file))
                    .awaitUninterruptibly();
            if (!result.isSuccess()) {
                throw new IOException(result.cause().getMessage(), result.cause());
            }
            bound = true;
            if (!group.get().isEmpty()) {
                Files.setAttribute(
                        file,
                        "posix:group",
                        file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByGroupName(group.get()));
            }
            if (Integer.parseInt(permissions.get(), 8) != 0) {
                Files.setAttribute(file, "unix:mode", Integer.parseInt(permissions.get(), 8));
            }
            result.channel().config().setAutoRead(true);
        } catch (IOException e) {
            throw new StartupException("cannot listen on the socket " + file + ": " + IoErrors.describe(e), e);
        }
    }

    /** A crash leaves the file. Any other kind of file, and the socket of a running server, stay and fail the start. */
    private static void removeIfAbandoned(Path file) throws IOException {
        if (Files.exists(file) && ((int) Files.getAttribute(file, "unix:mode") & TYPE_MASK) == SOCKET_TYPE) {
            try {
                java.nio.channels.SocketChannel.open(UnixDomainSocketAddress.of(file))
                        .close();
            } catch (ConnectException abandoned) {
                Files.delete(file);
            }
        }
    }

    void remove() {
        try {
            if (bound) {
                Files.deleteIfExists(Path.of(path.get()));
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(UnixSocket.class).warn("The socket's file could not be removed: {}", e.toString());
        }
    }
}

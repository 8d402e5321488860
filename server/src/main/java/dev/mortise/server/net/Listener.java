package dev.mortise.server.net;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The listening sockets, and the one thread that serves their clients. */
public final class Listener implements AutoCloseable {
    /** A client that leaves this many bytes of replies unread has its further commands wait. */
    private static final int MAX_UNREAD_REPLIES = 64 * 1024 * 1024;

    private static final int BACKLOG = 511;

    private final Engine engine;
    private final Durability durability;
    private final Supplier<Integer> configuredPort;
    private final Supplier<List<BindAddress>> configuredAddresses;

    private final AtomicInteger clientCount = new AtomicInteger();
    private final AtomicLong connectionsReceived = new AtomicLong();
    private @Nullable EventLoopGroup group;
    private volatile int port;

    /** Registers the settings and the lines of {@code INFO}. A {@code minPort} of 0 lets the system choose a port. */
    public Listener(Engine engine, Durability durability, int minPort) {
        this.engine = engine;
        this.durability = durability;
        Registry registry = engine.catalog().builtIns();
        Setting<Integer> range = Setting.integer("port", 6379, minPort, 65535);
        configuredPort = registry.setting(
                Setting.of("port", range.defaultValue(), range.parser(), value -> Integer.toString(port))
                        .startupOnly());
        Supplier<String> bind = registry.setting(Setting.of(
                        "bind",
                        "127.0.0.1 -::1",
                        text -> {
                            BindAddress.parseAll(text);
                            return text;
                        },
                        text -> text)
                .startupOnly());
        configuredAddresses = () -> BindAddress.parseAll(bind.get());
        registry.info("server", info -> info.add("tcp_port", port));
        registry.info("clients", info -> info.add("connected_clients", clientCount.get()));
        registry.info("stats", info -> info.add("total_connections_received", connectionsReceived.get()));
        engine.statistics().onReset(() -> connectionsReceived.set(0));
    }

    /** Takes the port, and lets clients in. */
    public void bind() {
        List<BindAddress> addresses = configuredAddresses.get().stream()
                .filter(address -> !address.optional() || address.exists())
                .toList();
        if (addresses.isEmpty()) {
            throw new StartupException("this machine has none of the addresses in 'bind'");
        }
        group = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("mortise-network", true), NioIoHandler.newFactory());
        ServerBootstrap bootstrap = bootstrap(group, addresses);
        port = configuredPort.get();
        // Java's socket for every IPv6 address takes IPv4 too, so it must stand for all, and filter.
        for (BindAddress address : addresses.stream()
                .filter(BindAddress::isEveryIpv6Address)
                .findAny()
                .map(List::of)
                .orElse(addresses)) {
            SocketProtocolFamily family = address.isIpv6() ? SocketProtocolFamily.INET6 : SocketProtocolFamily.INET;
            ChannelFactory<ServerChannel> factory =
                    () -> new NioServerSocketChannel(SelectorProvider.provider(), family);
            ChannelFuture bound = bootstrap
                    .clone()
                    .channelFactory(factory)
                    .bind(address.address(), port)
                    .awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new StartupException(
                        "cannot listen on port " + port + " of "
                                + address.address().getHostAddress() + ": "
                                + bound.cause().getMessage(),
                        bound.cause());
            }

            port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        }
    }

    private ServerBootstrap bootstrap(EventLoopGroup loops, List<BindAddress> addresses) {
        Turn turn = new Turn(loops.next(), engine, durability);
        return new ServerBootstrap()
                .group(loops)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNREAD_REPLIES / 2, MAX_UNREAD_REPLIES))
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    @SuppressWarnings("FutureReturnValueIgnored")
                    protected void initChannel(SocketChannel channel) {
                        if (addresses.stream()
                                .noneMatch(address ->
                                        address.covers(channel.localAddress().getAddress()))) {
                            channel.close();
                            return;
                        }
                        connectionsReceived.incrementAndGet();
                        clientCount.incrementAndGet();
                        channel.closeFuture().addListener(closed -> clientCount.decrementAndGet());
                        channel.pipeline().addLast(new Connection(channel, engine.openSession(), turn));
                    }
                });
    }

    /** 0 unless it is bound. */
    public int port() {
        return port;
    }

    /** Closes the sockets and every connection. */
    @Override
    public void close() {
        if (group != null) {
            group.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        }
    }
}

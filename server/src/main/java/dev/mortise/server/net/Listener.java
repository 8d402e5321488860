package dev.mortise.server.net;

import dev.mortise.StartupException;
import dev.mortise.api.Registry;
import dev.mortise.api.Setting;
import dev.mortise.engine.Durability;
import dev.mortise.engine.Engine;
import dev.mortise.replication.Network;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening sockets, and the threads that serve their clients. */
public final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

    /** A client that leaves this many bytes of replies unread has its further commands wait. */
    private static final int MAX_UNREAD_REPLIES = 64 * 1024 * 1024;

    /** Commands run one at a time, so more threads than this only wait for each other. */
    private static final int MAX_DEFAULT_THREADS = 8;

    private final Engine engine;
    private final Durability durability;
    private final Supplier<Integer> configuredPort;
    private final Supplier<String> bind;
    private final Supplier<Integer> backlog;
    private final Supplier<Integer> threadCount;
    private final Supplier<Integer> keepAliveSeconds;
    private final Traffic traffic;
    private final ClientLimits limits;
    private final Tls tls;
    private final UnixSocket unixSocket;
    private final List<String> places = new ArrayList<>();
    private @Nullable EventLoopGroup group;
    private volatile int port;

    /** Registers the settings and the lines of {@code INFO}. */
    public Listener(Engine engine, Durability durability) {
        this.engine = engine;
        this.durability = durability;
        Registry registry = engine.catalog().builtIns();
        Setting<Integer> range = Setting.integer("port", 6379, 0, 65535);
        configuredPort = registry.setting(Setting.of(
                        "port",
                        range.defaultValue(),
                        range.parser(),
                        value -> Integer.toString(value == 0 || port == 0 ? port : value))
                .startupOnly());
        bind = registry.setting(Setting.text("bind", "127.0.0.1 -::1")
                .checkedBy(BindAddress::parseAll)
                .startupOnly());
        backlog = registry.setting(
                Setting.integer("tcp-backlog", 511, 1, Integer.MAX_VALUE).startupOnly());
        keepAliveSeconds = registry.setting(Setting.integer("tcp-keepalive", 300, 0, Short.MAX_VALUE));
        // Half of the cores are left to the collector, the compiler and the files.
        threadCount = registry.setting(Setting.integer(
                        "io-threads",
                        Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, MAX_DEFAULT_THREADS),
                        1,
                        128)
                .startupOnly());
        traffic = new Traffic(engine.statistics(), registry);
        limits = new ClientLimits(engine, registry, traffic);
        tls = new Tls(registry);
        unixSocket = new UnixSocket(registry);
        registry.info("server", info -> {
            info.add("tcp_port", port);
            info.add("io_threads_active", threadCount.get() > 1);
        });
        registry.info("threads", info -> info.add("io_threads", group == null ? 0 : threadCount.get()));
    }

    /** For a replica's connection to its primary. Throws {@link StartupException} if TLS is set up wrongly. */
    public Network primaryNetwork() {
        return tls.primaryNetwork(this::port);
    }

    public int configuredPort() {
        return configuredPort.get();
    }

    /** Takes the sockets, and lets clients in. A plain port of 0 is the system's choice. */
    public void bind(boolean withPlainPort) {
        List<BindAddress> addresses = BindAddress.parseAll(bind.get()).stream()
                .filter(address -> !address.optional() || address.exists())
                .toList();
        if (addresses.isEmpty()) {
            throw new StartupException("this machine has none of the addresses in 'bind'");
        }
        if (!withPlainPort && tls.port.get() == 0 && !unixSocket.isWanted()) {
            throw new StartupException("with 'port 0' there is nothing to listen on; set 'tls-port' or 'unixsocket'");
        }
        group = new EventLoops(threadCount.get());
        Map<EventExecutor, Turn> turns = new HashMap<>();
        group.forEach(loop -> turns.put(loop, new Turn((EventLoops.Loop) loop, engine, durability)));
        Greeter.Shared shared = new Greeter.Shared(engine, limits, traffic, turns, keepAliveSeconds);
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(group)
                .option(ChannelOption.SO_BACKLOG, backlog.get())
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNREAD_REPLIES / 2, MAX_UNREAD_REPLIES));
        if (withPlainPort) {
            port = bind(
                    bootstrap.clone().childHandler(new Greeter(shared, addresses, null)),
                    addresses,
                    configuredPort.get());
            places.add("port " + port);
        }
        if (tls.port.get() != 0) {
            places.add("TLS port "
                    + bind(
                            bootstrap.clone().childHandler(new Greeter(shared, addresses, tls.context())),
                            addresses,
                            tls.port.get()));
        }
        if (unixSocket.isWanted()) {
            unixSocket.bind(bootstrap.clone().childHandler(new Greeter(shared, addresses, null)));
            places.add("the socket " + unixSocket.path());
        }
    }

    private static int bind(ServerBootstrap bootstrap, List<BindAddress> addresses, int wanted) {
        int taken = wanted;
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
                    .bind(address.address(), taken)
                    .awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new StartupException(
                        "cannot listen on port " + taken + " of "
                                + address.address().getHostAddress() + ": "
                                + bound.cause().getMessage(),
                        bound.cause());
            }
            taken = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        }
        return taken;
    }

    public void announce() {
        if (group != null) {
            LOG.info("Ready to accept connections on {}", String.join(", ", places));
        }
    }

    /** Measures rates and enforces limits. Call it a few times a second. */
    public void superviseClients() {
        if (group != null) {
            engine.lock().run(() -> {
                traffic.sample();
                limits.enforce();
            });
        }
    }

    /** The plain port, or 0 if there is none. */
    public int port() {
        return port;
    }

    /** Closes the sockets and every connection. */
    @Override
    public void close() {
        if (group != null) {
            group.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        }
        unixSocket.remove();
    }
}

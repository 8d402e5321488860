package dev.mortise.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.mortise.engine.Engine;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** Lets a new connection in, or tells it why not. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Greeter extends ChannelInitializer<Channel> {
    private static final int KEEPALIVE_PROBES = 3;

    /** What all of a listener's connections share. */
    record Shared(
            Engine engine,
            ClientLimits limits,
            Traffic traffic,
            Map<EventExecutor, Turn> turns,
            Supplier<Integer> keepAliveSeconds) {}

    private final Shared shared;
    private final List<BindAddress> addresses;
    private final @Nullable SslContext tls;

    Greeter(Shared shared, List<BindAddress> addresses, @Nullable SslContext tls) {
        this.shared = shared;
        this.addresses = addresses;
        this.tls = tls;
    }

    @Override
    protected void initChannel(Channel channel) {
        if (channel.localAddress() instanceof InetSocketAddress local) {
            if (addresses.stream().noneMatch(address -> address.covers(local.getAddress()))) {
                channel.close();
                return;
            }
            keepAlive(channel.config(), shared.keepAliveSeconds.get());
        }
        Traffic traffic = shared.traffic;
        traffic.connected.incrementAndGet();
        channel.closeFuture().addListener(closed -> traffic.connected.decrementAndGet());
        Turn turn = requireNonNull(shared.turns.get(channel.eventLoop()));
        if (tls == null) {
            channel.config().setRecvByteBufAllocator(turn.input());
        } else {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        String refusal = shared.limits.refusal(ChannelLink.isRemote(channel));
        if (refusal == null) {
            traffic.accepted.increment();
            channel.pipeline().addLast(new Connection(channel, shared, turn));
        } else {
            traffic.rejected.increment();
            channel.writeAndFlush(Unpooled.copiedBuffer("-" + refusal + "\r\n", US_ASCII))
                    .addListener(ChannelFutureListener.CLOSE);
        }
    }

    /** As in Redis, a dead peer is found after twice the period. */
    private static void keepAlive(ChannelConfig config, int seconds) {
        if (seconds > 0) {
            config.setOption(ChannelOption.SO_KEEPALIVE, true);
            config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), seconds);
            config.setOption(
                    NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
                    Math.max(1, seconds / KEEPALIVE_PROBES));
            config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), KEEPALIVE_PROBES);
        }
    }
}

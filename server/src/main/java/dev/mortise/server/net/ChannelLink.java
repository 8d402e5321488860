package dev.mortise.server.net;

import dev.mortise.api.Bytes;
import dev.mortise.engine.clients.Outlet;
import dev.mortise.resp.RequestParser;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What commands can see of a connection. Its event loop keeps the figures, and other threads read them without a lock. */
final class ChannelLink implements Outlet {
    private final Channel channel;
    private final Traffic traffic;
    private final RequestParser parser;
    private final Turn turn;
    private final Runnable closer;
    private final Runnable sendReplies;
    private long received;
    private long sent;

    boolean waiting;

    ChannelLink(
            Channel channel, Traffic traffic, RequestParser parser, Runnable closer, Runnable sendReplies, Turn turn) {
        this.turn = turn;
        this.sendReplies = sendReplies;
        this.channel = channel;
        this.traffic = traffic;
        this.parser = parser;
        this.closer = closer;
    }

    static boolean isRemote(Channel channel) {
        return channel.remoteAddress() instanceof InetSocketAddress peer
                && !peer.getAddress().isLoopbackAddress();
    }

    void countReceived(int bytes) {
        received += bytes;
        traffic.bytesIn.add(bytes);
    }

    void countSent(int bytes) {
        sent += bytes;
        traffic.bytesOut.add(bytes);
    }

    private String print(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress internet
                ? NetUtil.toSocketAddressString(internet)
                : channel.parent().localAddress() + ":0";
    }

    @Override
    public String address() {
        return print(channel.remoteAddress());
    }

    @Override
    public String localAddress() {
        return print(channel.localAddress());
    }

    @Override
    public boolean isRemote() {
        return isRemote(channel);
    }

    @Override
    public boolean isWaiting() {
        return waiting;
    }

    @Override
    public long inputBytes() {
        return Math.max(0, parser.buffered());
    }

    @Override
    public long outputBytes() {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent == null ? 0 : unsent.totalPendingWriteBytes();
    }

    @Override
    public long bytesReceived() {
        return received;
    }

    @Override
    public long bytesSent() {
        return sent;
    }

    @Override
    public void close() {
        channel.eventLoop().execute(closer);
    }

    @Override
    public void execute(Runnable task) {
        channel.eventLoop().execute(task);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public CompletableFuture<Boolean> send(Bytes bytes) {
        ByteBuf copy =
                channel.alloc().directBuffer(bytes.length()).writeBytes(bytes.array(), bytes.offset(), bytes.length());
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        execute(() -> {
            sendReplies.run();
            countSent(copy.readableBytes());
            channel.writeAndFlush(copy).addListener(written -> done.complete(written.isSuccess()));
        });
        return done;
    }

    @Override
    public void serveOthers() {
        turn.serveOthers();
    }
}

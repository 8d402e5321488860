package dev.mortise.server.net;

import dev.mortise.engine.clients.Link;
import dev.mortise.resp.RequestParser;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** What commands can see of a connection. Its event loop keeps the figures, and other threads read them without a lock. */
final class ChannelLink implements Link {
    private final Channel channel;
    private final Traffic traffic;
    private final RequestParser parser;
    private final Runnable closer;
    private long received;
    private long sent;

    boolean waiting;

    ChannelLink(Channel channel, Traffic traffic, RequestParser parser, Runnable closer) {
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
}

package dev.mortise.server.net;

import dev.mortise.engine.keyspace.EngineLock;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;

/** Netty's event loops, with a way to serve the other connections from inside a script that runs long. */
final class EventLoops extends MultiThreadIoEventLoopGroup {
    EventLoops(int threadCount) {
        super(threadCount, new DefaultThreadFactory("mortise-network", true), NioIoHandler.newFactory());
    }

    @Override
    protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
        return new Loop(this, executor, handlers);
    }

    static final class Loop extends SingleThreadIoEventLoop {
        Loop(IoEventLoopGroup parent, Executor executor, IoHandlerFactory handlers) {
            super(parent, executor, handlers);
        }

        @Override
        protected void run() {
            EngineLock.markAsVisitor();
            super.run();
        }

        /** Does one round without waiting. Call it from a task, since the reading of sockets cannot be entered twice. */
        void runOnce() {
            execute(() -> {}); // With a task at hand, it does not wait for the sockets.
            runIo();
            runAllTasks();
        }
    }
}

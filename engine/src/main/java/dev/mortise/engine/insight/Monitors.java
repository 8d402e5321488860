package dev.mortise.engine.insight;

import dev.mortise.api.CommandFlag;
import dev.mortise.api.Reply;
import dev.mortise.api.spi.Request;
import dev.mortise.engine.Session;
import dev.mortise.engine.catalog.Command;
import dev.mortise.engine.pubsub.Push;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** The clients that are sent every command that runs. */
public final class Monitors {
    private static final int MAX_SHOWN_LENGTH = 1 << 20;

    private record Line(String text) implements Push {
        @Override
        public long memory() {
            return 64L + text.length();
        }

        @Override
        public void writeTo(Reply reply) {
            reply.status(text);
        }
    }

    private final InstantSource clock;
    private final Set<Session> sessions = new LinkedHashSet<>();

    Monitors(InstantSource clock) {
        this.clock = clock;
    }

    public void add(Session session) {
        sessions.add(session);
    }

    public void remove(Session session) {
        sessions.remove(session);
    }

    public boolean has(Session session) {
        return sessions.contains(session);
    }

    public boolean isOn() {
        return !sessions.isEmpty();
    }

    /** As in Redis, it leaves out the commands that control the server. */
    public void afterCommand(Session session, Command command, Request request) {
        if (sessions.isEmpty() || command.flags().contains(CommandFlag.ADMIN)) {
            return;
        }
        Instant now = clock.instant();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%d.%06d [%d %s]",
                now.getEpochSecond(),
                now.getNano() / 1000,
                session.database(),
                session.profile().address()));
        Secrets.wordsOf(command, request, request.size())
                .forEach(word -> text.append(' ').append(word.quoted(MAX_SHOWN_LENGTH)));
        Line line = new Line(text.toString());
        sessions.forEach(monitor -> monitor.subscriber().deliver(line));
    }
}

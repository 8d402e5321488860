package dev.mortise.engine.clients;

import dev.mortise.engine.access.User;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Who a client is, and how it wants to be treated. The commands that its handlers invoke share it. Guarded by the engine's lock. */
public final class Profile {
    private static final int FOR_EVER = Integer.MAX_VALUE;

    /** Null for a client in the same process. */
    public final @Nullable Link link;

    /** What the client has said of itself: its {@code name}, {@code lib-name} and {@code lib-ver}. */
    public final Map<String, String> attributes = new HashMap<>();

    public final long createdMillis;
    public long lastActiveMillis;
    /** How many bytes had crossed its link, either way, when that was last looked at. */
    public long bytesMoved;

    public ClientType type = ClientType.NORMAL;

    /** Of a replica: the changes that are kept for it alone. */
    public LongSupplier owedBytes = () -> 0;

    public String lastCommand = "NULL";
    public boolean leavesKeysUntouched;
    public boolean isNeverEvicted;
    public boolean isHeld;
    public Tracking.@Nullable Options tracking;

    private volatile User user = User.TRUSTED;
    private int repliesToDrop;

    public Profile(@Nullable Link link, long now) {
        this.link = link;
        this.createdMillis = now;
        this.lastActiveMillis = now;
    }

    /** Needs no lock. */
    public User user() {
        return user;
    }

    public void setUser(User next) {
        user = next;
    }

    public String address() {
        return link == null ? "embedded" : link.address();
    }

    public String name() {
        return attributes.getOrDefault("name", "");
    }

    public void setReplies(boolean wanted) {
        repliesToDrop = wanted ? 0 : FOR_EVER;
    }

    /** Drops the running command's reply. */
    public void skipReply() {
        repliesToDrop = Math.max(repliesToDrop, 1);
    }

    /** Drops the running command's reply and the next. */
    public void skipNextReply() {
        repliesToDrop = Math.max(repliesToDrop, 2);
    }

    /** Call it once after each command. */
    public boolean dropsReply() {
        if (repliesToDrop == 0) {
            return false;
        }
        repliesToDrop -= repliesToDrop == FOR_EVER ? 0 : 1;
        return true;
    }
}

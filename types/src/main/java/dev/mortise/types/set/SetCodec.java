package dev.mortise.types.set;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Rewriter;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.types.collection.BatchedCommand;
import dev.mortise.types.packed.PackedLists;
import java.util.List;
import java.util.function.Supplier;

/** Sets in RDB files and in rewritten logs. */
final class SetCodec {
    /** The one that is written, whatever the size: every Redis reads it, and packs a small set itself. */
    static final int PLAIN = 2;

    static final int INTSET = 11;
    static final int LISTPACK = 20;

    private SetCodec() {}

    static void save(MemberSet set, ValueWriter out) {
        out.writeUnsigned(set.size());
        set.forEachElement(out::writeBytes);
    }

    static MemberSet load(ValueReader in) {
        return switch (in.version()) {
            case INTSET -> of(PackedLists.intset(in.readBytes()));
            case LISTPACK -> of(PackedLists.listpack(in.readBytes()));
            default -> of(in.readCount(), () -> in.readView());
        };
    }

    private static MemberSet of(List<Bytes> members) {
        return of(members.size(), members.iterator()::next);
    }

    private static MemberSet of(int count, Supplier<Bytes> members) {
        MemberSet set = new MemberSet();
        set.expect(count);
        for (int i = 0; i < count; i++) {
            Bytes member = members.get();
            if (!set.add(member)) {
                throw new MalformedDataException("the member " + member.quoted() + " appears twice");
            }
        }
        return set;
    }

    static void rewrite(Bytes key, MemberSet set, Rewriter.Commands out) {
        BatchedCommand add = new BatchedCommand(out, "SADD", key);
        set.forEachElement(add::add);
        add.flush();
    }
}

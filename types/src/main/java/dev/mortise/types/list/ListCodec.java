package dev.mortise.types.list;

import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import dev.mortise.api.Rewriter;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.structures.End;
import dev.mortise.types.collection.BatchedCommand;
import dev.mortise.types.packed.PackedLists;
import java.util.List;

/** Lists in RDB files and in rewritten logs. */
final class ListCodec {
    /** The one that is written, whatever the size: every Redis reads it. */
    static final int PLAIN = 1;

    static final int ZIPLIST = 10;
    static final int ZIPLIST_NODES = 14;
    static final int LISTPACK_NODES = 18;

    private static final int NODE_OF_ONE_ELEMENT = 1;
    private static final int PACKED_NODE = 2;

    private ListCodec() {}

    static void save(ListValue list, ValueWriter out) {
        out.writeUnsigned(list.size());
        list.forEachElement(out::writeBytes);
    }

    static ListValue load(ValueReader in) {
        ListValue list = new ListValue();
        for (int left = in.version() == ZIPLIST ? 1 : in.readCount(); left > 0; left--) {
            for (Bytes element : readNode(in)) {
                list.elements().push(End.TAIL, element);
            }
        }
        return list;
    }

    private static List<Bytes> readNode(ValueReader in) {
        return switch (in.version()) {
            case PLAIN -> List.of(in.readView());
            case LISTPACK_NODES -> readTaggedNode(in);
            default -> PackedLists.ziplist(in.readBytes());
        };
    }

    private static List<Bytes> readTaggedNode(ValueReader in) {
        long kind = in.readUnsigned();
        if (kind != NODE_OF_ONE_ELEMENT && kind != PACKED_NODE) {
            throw new MalformedDataException("a node of a list is of the unknown kind " + kind);
        }
        byte[] node = in.readBytes();
        return kind == PACKED_NODE ? PackedLists.listpack(node) : List.of(Bytes.wrap(node));
    }

    static void rewrite(Bytes key, ListValue list, Rewriter.Commands out) {
        BatchedCommand push = new BatchedCommand(out, "RPUSH", key);
        list.forEachElement(element -> push.add(element));
        push.flush();
    }
}

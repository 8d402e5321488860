package dev.mortise.types.set;

import static dev.mortise.api.CommandFlag.FAST;
import static dev.mortise.api.CommandFlag.SHRINKS;
import static dev.mortise.types.set.SetModule.TYPE;
import static dev.mortise.types.set.SetModule.read;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.KeyUse;
import dev.mortise.api.Prefetcher;
import dev.mortise.api.Registry;
import dev.mortise.structures.BytesSet;
import dev.mortise.types.collection.Changes;
import dev.mortise.types.collection.TablePrefetcher;

/** Adding, removing and asking about members by name. */
final class SetMemberCommands {
    private static final Prefetcher<MemberSet> FIRST_MEMBER = new TablePrefetcher<>(MemberSet::members);

    private SetMemberCommands() {}

    static void register(Registry registry) {
        registry.write("SADD")
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("member")
                .flags(FAST)
                .summary("Adds members.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(SetMemberCommands::add);
        registry.write("SREM")
                .uses(KeyUse.WRITE)
                .key("key")
                .strings("member")
                .flags(FAST, SHRINKS)
                .summary("Removes members.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(SetMemberCommands::remove);
        registry.write("SMOVE")
                .uses(KeyUse.READ_WRITE, KeyUse.WRITE)
                .key("source")
                .key("destination")
                .string("member")
                .flags(FAST, SHRINKS)
                .summary("Moves a member to another set.")
                .run(SetMemberCommands::move);
        registry.read("SISMEMBER")
                .key("key")
                .string("member")
                .flags(FAST)
                .summary("Says whether a set has a member.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(call -> call.reply()
                        .integer(read(call, call.args().next())
                                .contains(call.args().next())));
        registry.read("SMISMEMBER")
                .key("key")
                .strings("member")
                .flags(FAST)
                .summary("Says which of several members a set has.")
                .prefetch(TYPE, FIRST_MEMBER)
                .run(SetMemberCommands::containsEach);
        registry.read("SCARD")
                .key("key")
                .flags(FAST)
                .summary("Counts the members.")
                .run(call -> call.reply().integer(read(call, call.args().next()).size()));
        registry.read("SMEMBERS")
                .key("key")
                .summary("Returns every member.")
                .run(call -> SetModule.replyWithAll(
                        call.reply(), read(call, call.args().next())));
    }

    private static void add(Call call) {
        Arguments args = call.args();
        Bytes key = args.next();
        MemberSet set = call.keys().writeOrCreate(key, TYPE);
        set.expect(args.remaining());
        int added = 0;
        while (args.hasNext()) {
            added += set.add(args.next()) ? 1 : 0;
        }
        Changes.replyWithCount(call, key, added);
    }

    private static void remove(Call call) {
        Bytes key = call.args().next();
        BytesSet members = call.keys().writeOrCreate(key, TYPE).members();
        int before = members.size();
        while (call.args().hasNext()) {
            members.remove(call.args().next());
        }
        Changes.replyWithCount(call, key, before - members.size());
    }

    private static void move(Call call) {
        Bytes source = call.args().next();
        Bytes destination = call.args().next();
        Bytes member = call.args().next();
        BytesSet from = read(call, source);
        // As in Redis, the destination's type matters only if there is a source.
        boolean arrives = from.size() > 0 && !read(call, destination).contains(member);
        boolean found = from.contains(member);
        if (found && !source.equals(destination)) {
            call.keys().writeOrCreate(source, TYPE).members().remove(member);
            call.event(TYPE, "srem", source);
            if (arrives) {
                call.keys().writeOrCreate(destination, TYPE).add(member);
                call.event(TYPE, "sadd", destination);
            }
        }
        call.reply().integer(found);
    }

    private static void containsEach(Call call) {
        BytesSet members = read(call, call.args().next());
        call.reply().array(call.args().remaining());
        while (call.args().hasNext()) {
            call.reply().integer(members.contains(call.args().next()));
        }
    }
}

package dev.mortise.types.stream;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.api.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The options of {@code XCLAIM}. A logged time or count is taken as it is, whatever the clock says now. */
final class ClaimOptions {
    boolean force;
    boolean justIds;
    StreamId lastId = StreamId.MIN;
    long deliveryTime;

    private OptionalLong retryCount = OptionalLong.empty();
    private final List<Long> loggedTimes = new ArrayList<>();

    ClaimOptions(Call call) {
        deliveryTime = call.now();
        while (call.args().hasNext()) {
            readOption(call, call.args());
        }
        if (!call.isReplay() && (deliveryTime < 0 || deliveryTime > call.now())) {
            deliveryTime = call.now();
        }
    }

    private void readOption(Call call, Arguments args) {
        Bytes option = args.next();
        if (option.is("FORCE")) {
            force = true;
        } else if (option.is("JUSTID")) {
            justIds = true;
        } else if (option.is("IDLE") && args.hasNext()) {
            deliveryTime = call.now() - number(args, "IDLE");
        } else if (option.is("TIME") && args.hasNext()) {
            deliveryTime = number(args, "TIME");
            if (call.isReplay()) {
                loggedTimes.add(deliveryTime);
            }
        } else if (option.is("RETRYCOUNT") && args.hasNext()) {
            long count = number(args, "RETRYCOUNT");
            retryCount = count >= 0 || call.isReplay() ? OptionalLong.of(count) : OptionalLong.empty();
        } else if (option.is("LASTID") && args.hasNext()) {
            lastId = Ids.exact(args.next());
        } else {
            throw new CommandException("ERR Unrecognized XCLAIM option '" + option + "'");
        }
    }

    private static long number(Arguments args, String option) {
        return args.nextLong("ERR Invalid " + option + " option argument for XCLAIM");
    }

    long deliveryCount(long before) {
        return retryCount.orElse(justIds ? before : Pending.countAfterDelivery(before));
    }

    /** Sets the consumer's times, if the command is one that {@link GroupLog} wrote. */
    void restoreTimes(ConsumerVisit visit) {
        if (loggedTimes.size() == GroupLog.TIME_OPTIONS) {
            visit.restoreTimes(loggedTimes.get(0), loggedTimes.get(1));
        }
    }
}

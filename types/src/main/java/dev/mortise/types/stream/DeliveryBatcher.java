package dev.mortise.types.stream;

import java.util.ArrayList;
import java.util.List;

/** Logs the pending records that a consumer gets, with one command for each run that has the same time and count. */
final class DeliveryBatcher {
    private static final int MAX_IDS_PER_COMMAND = 512;

    private final GroupLog log;
    private final GroupConsumer consumer;
    private final List<StreamId> run = new ArrayList<>();
    private long time;
    private long count;

    DeliveryBatcher(GroupLog log, GroupConsumer consumer) {
        this.log = log;
        this.consumer = consumer;
    }

    void add(Pending record) {
        boolean fits =
                record.deliveryTime() == time && record.deliveryCount() == count && run.size() < MAX_IDS_PER_COMMAND;
        if (!fits && !run.isEmpty()) {
            finish();
        }
        run.add(record.id());
        time = record.deliveryTime();
        count = record.deliveryCount();
    }

    /** Logs the last run, which brings the consumer's times up to date even if it is empty. */
    void finish() {
        log.delivered(consumer, run, time, count);
        run.clear();
    }
}

package dev.mortise.persistence;

import dev.mortise.api.spi.Request;
import dev.mortise.engine.Batch;
import dev.mortise.engine.Replayer;
import dev.mortise.persistence.disk.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;

/** Takes the commands of a log into an engine. */
final class CommandFeed extends Feed implements ObjLongConsumer<Request> {
    private static final int BATCHES_PER_GROUP = 8;

    private final Replayer replayer;
    private List<Runnable> batches = new ArrayList<>();
    private List<Request> requests = new ArrayList<>();
    private long[] offsets = new long[Batch.MAX_REQUESTS];

    CommandFeed(Replayer replayer, LongConsumer progress) {
        super(progress);
        this.replayer = replayer;
    }

    @Override
    public void accept(Request request, long offset) {
        if (request.word(0).is("SCRIPT")) {
            return; // Redis 6 logs changes to its cache of scripts, which is not data.
        }
        offsets[requests.size()] = offset;
        requests.add(request);
        if (requests.size() == Batch.MAX_REQUESTS) {
            endBatch();
        }
        reach(offset, batches.size() == BATCHES_PER_GROUP);
    }

    private void endBatch() {
        batches.add(replayer.prepare(requests, offsets));
        requests = new ArrayList<>(Batch.MAX_REQUESTS);
        offsets = new long[Batch.MAX_REQUESTS];
    }

    @Override
    Stage.Task takeGroup() {
        if (!requests.isEmpty()) {
            endBatch();
        }
        List<Runnable> taken = batches;
        batches = new ArrayList<>();
        return () -> taken.forEach(Runnable::run);
    }
}

package dev.mortise.engine.catalog;

import dev.mortise.api.Numbers;
import dev.mortise.api.spi.Request;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where some of a command's keys are among its words. The name is word 0. */
public sealed interface KeySpec {
    /** Returns the positions of the keys, or null if the request is malformed. */
    int @Nullable [] positions(Request request);

    /** Keys at even steps from a fixed place on, which takes no search to find. */
    sealed interface Run extends KeySpec {
        int first();

        int step();

        /** Within the request, however few words it has. Negative if its count of keys is wrong. */
        int lastPosition(Request request);

        @Override
        default int @Nullable [] positions(Request request) {
            int last = lastPosition(request);
            return last < 0
                    ? null
                    : IntStream.iterate(first(), i -> i <= last, i -> i + step())
                            .toArray();
        }
    }

    /**
     * Keys at fixed places.
     *
     * @param last a position, or if negative a distance from the end: -1 is the last word
     */
    record Range(int first, int last, int step) implements Run {
        @Override
        public int lastPosition(Request request) {
            return last < 0 ? request.size() + last : Math.min(last, request.size() - 1);
        }
    }

    /** Keys that follow the number of them. */
    record Counted(int countPosition, int step) implements Run {
        @Override
        public int first() {
            return countPosition + 1;
        }

        @Override
        public int lastPosition(Request request) {
            long count = countPosition < request.size() ? Numbers.parseOr(request.word(countPosition), -1) : -1;
            return count < 0 || count > (request.size() - first()) / step ? -1 : countPosition + (int) count * step;
        }
    }

    /** Keys after a word such as {@code STREAMS}, where the rest is several lists of one length, and they are the first. */
    record FirstListAfterWord(String word, int searchFrom, int listCount) implements KeySpec {
        @Override
        public int @Nullable [] positions(Request request) {
            for (int first = searchFrom + 1; first < request.size(); first++) {
                if (request.word(first - 1).is(word)) {
                    int count = (request.size() - first) / listCount;
                    return count == 0
                            ? null
                            : IntStream.range(first, first + count).toArray();
                }
            }
            return null;
        }
    }

    /** A key after a word such as {@code STORE}. If the word is repeated, the last counts. */
    record AfterWord(String word, int searchFrom) implements KeySpec {
        @Override
        public int[] positions(Request request) {
            return IntStream.range(searchFrom + 1, request.size())
                    .filter(i -> request.word(i - 1).is(word))
                    .max()
                    .stream()
                    .toArray();
        }
    }
}

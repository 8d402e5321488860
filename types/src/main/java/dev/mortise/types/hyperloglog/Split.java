package dev.mortise.types.hyperloglog;

/**
 * The change that raises one register of a {@link Sparse} value, by cutting its run in up to three.
 *
 * @param before how many registers of the run come before the raised one
 */
record Split(
        int previousPosition, int previousFirst, int position, int size, int oldRank, int before, int rank, int after) {

    /** The cursor must be at the register's run. */
    static Split of(Runs runs, int register, int rank) {
        return new Split(
                runs.previousPosition(),
                runs.previousFirst(),
                runs.position(),
                runs.size(),
                runs.rank(),
                register - runs.first(),
                rank,
                runs.end() - register - 1);
    }

    /** How many bytes longer the value is before any runs are joined. */
    int growth() {
        return Sparse.sizeFor(before) + 1 + Sparse.sizeFor(after) - size;
    }

    /** Changes a value that has room to grow, and returns its new length. */
    int apply(byte[] value, int length) {
        int next = position + size;
        System.arraycopy(value, next, value, next + growth(), length - next);
        int at = Sparse.put(value, position, oldRank, before);
        at = Sparse.put(value, at, rank, 1);
        Sparse.put(value, at, oldRank, after);
        return Sparse.join(value, previousPosition, length + growth());
    }
}

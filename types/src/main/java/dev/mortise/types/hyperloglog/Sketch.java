package dev.mortise.types.hyperloglog;

import dev.mortise.api.Bytes;
import dev.mortise.api.Call;
import dev.mortise.types.string.StringEditor;
import dev.mortise.types.string.StringValue;
import org.jspecify.annotations.Nullable;

/** The HyperLogLog at a key, for one command that adds to it. It is changed in place, and only if a register rises. */
final class Sketch {
    private final Call call;
    private final StringEditor string;

    /** Whether the runs need no check before a change. */
    private boolean trusted;

    /** Creates an absent key. */
    Sketch(Call call, Bytes key) {
        this.call = call;
        this.string = new StringEditor(call, key);
        // Redis adds to a value whose damage lies past the register, so its log may do that too.
        this.trusted = call.isReplay();
        if (string.exists()) {
            Header.check(string.bytes());
        } else {
            byte[] value = string.resize(Header.LENGTH + Sparse.WIDE_SIZE);
            Header.startSparse(value);
            Header.markStale(value);
            Sparse.put(value, Header.LENGTH, 0, Registers.COUNT);
        }
    }

    boolean isChanged() {
        return string.isChanged();
    }

    void add(Bytes element) {
        long hash = Murmur.hash(element);
        int rank = Math.min(Long.numberOfTrailingZeros(hash >>> Registers.INDEX_BITS) + 1, Estimator.TOP_RANK);
        raise((int) hash & (Registers.COUNT - 1), rank);
    }

    /** Takes the registers of a union that this value is part of. */
    void raiseTo(Registers union) {
        trusted = true;
        if (union.hasDenseSource()) {
            makeDense(union);
        } else {
            for (int register = union.nextSet(0); register < Registers.COUNT; register = union.nextSet(register + 1)) {
                raise(register, union.rank(register));
            }
        }
        Header.markStale(string.edit());
    }

    private void raise(int register, int rank) {
        Bytes value = string.bytes();
        if (!Header.isDense(value)) {
            raiseSparse(value, register, rank);
        } else if (Dense.rank(value, register) < rank) {
            byte[] edited = string.edit();
            Dense.setRank(edited, register, rank);
            Header.markStale(edited);
        }
    }

    private void raiseSparse(Bytes value, int register, int rank) {
        Landmarks landmarks = landmarks();
        Runs runs = landmarks == null ? new Runs(value) : landmarks.before(value, register);
        runs.seek(register);
        if (runs.rank() >= rank) {
            return;
        }
        Split split = Split.of(runs, register, rank);
        if (!trusted && landmarks == null) {
            runs.checkRest();
            trusted = true;
        }
        long maxLength = call.settings().get(HyperLogLogModule.MAX_SPARSE_BYTES);
        if (rank > Sparse.MAX_RANK || (split.growth() > 0 && value.length() + split.growth() > maxLength)) {
            makeDense(new Registers().merge(value));
            raise(register, rank);
        } else {
            apply(split, value.length());
        }
    }

    private void apply(Split split, int oldLength) {
        StringValue value = string.open(); // First, since a shared value's landmarks are not ours to change.
        Landmarks landmarks = landmarks();
        int length = split.apply(value.resize(oldLength + Math.max(0, split.growth())), oldLength);
        Header.markStale(value.resize(length));
        if (landmarks != null) {
            landmarks.follow(split, length - oldLength);
            value.keep(landmarks);
        } else if (length > Landmarks.MAX_UNMARKED_LENGTH && !call.isReplay()) {
            value.keep(new Landmarks(string.bytes()));
        }
    }

    private @Nullable Landmarks landmarks() {
        return string.note() instanceof Landmarks landmarks ? landmarks : null;
    }

    void makeDense(Registers registers) {
        Bytes header = string.bytes().slice(0, Header.LENGTH).copy();
        if (string.length() != Dense.LENGTH) {
            string.resize(0); // A string that grows from nothing gets no spare room.
        }
        byte[] value = string.resize(Dense.LENGTH);
        header.copyTo(value, 0);
        Header.markDense(value);
        registers.writeTo(value);
    }
}

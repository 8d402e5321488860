package dev.mortise.types.hash;

import dev.mortise.api.Arguments;
import dev.mortise.api.Bytes;
import dev.mortise.api.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The argument {@code FIELDS numfields field...}. Redis reads it in three ways, each with errors of its own. */
final class FieldList {
    static final String SYNTAX = "FIELDS numfields:integer field...";

    private FieldList() {}

    /** Reads a list that is all of the remaining arguments. */
    static List<Bytes> readToEnd(Arguments args) {
        if (!args.nextIs("FIELDS")) {
            throw new CommandException("ERR Mandatory argument FIELDS is missing or not at the right position");
        }
        long count = args.nextAtLeast(1, "ERR Number of fields must be a positive integer");
        if (count != args.remaining()) {
            throw new CommandException("ERR The `numfields` parameter must match the number of arguments");
        }
        return take(args, count);
    }

    /** Reads the list of {@code HEXPIRE} and its relatives, with options on either side. */
    static List<Bytes> readAmongConditions(Arguments args, BooleanSupplier option) {
        return readAmong(args, option, () -> {
            if (args.remaining() < 2) {
                throw new CommandException("ERR FIELDS requires at least numfields and one field argument");
            }
            return count(args, "ERR Parameter `numFields` should be greater than 0");
        });
    }

    /** Reads the list of {@code HGETEX} or {@code HSETEX}, with options on either side. A field takes {@code width} words. */
    static List<Bytes> readAmongOptions(Arguments args, int width, BooleanSupplier option) {
        return readAmong(args, option, () -> {
            if (!args.hasNext()) {
                throw CommandException.wrongArity(args.command());
            }
            return width * count(args, "ERR invalid number of fields");
        });
    }

    private static List<Bytes> readAmong(Arguments args, BooleanSupplier option, LongSupplier wordCount) {
        List<Bytes> words = null;
        while (args.hasNext()) {
            if (args.nextIs("FIELDS")) {
                if (words != null) {
                    throw new CommandException("ERR FIELDS keyword specified multiple times");
                }
                words = take(args, wordCount.getAsLong());
            } else if (!option.getAsBoolean()) {
                throw new CommandException("ERR unknown argument: " + args.next());
            }
        }
        if (words == null) {
            throw new CommandException("ERR missing FIELDS argument");
        }
        return words;
    }

    private static long count(Arguments args, String error) {
        long count = args.nextAtLeast(1, error);
        if (count > Integer.MAX_VALUE) {
            throw new CommandException(error);
        }
        return count;
    }

    private static List<Bytes> take(Arguments args, long count) {
        if (count > args.remaining()) {
            throw new CommandException("ERR wrong number of arguments");
        }
        List<Bytes> words = new ArrayList<>((int) count);
        while (words.size() < count) {
            words.add(args.next());
        }
        return words;
    }
}

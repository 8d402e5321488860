package dev.mortise.kryo;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.mortise.api.Bytes;
import dev.mortise.api.MalformedDataException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that have no fields to derive. None needs access to the JDK's internals. */
final class Scalars {
    private static final Set<Class<?>> MUTABLE =
            Set.of(byte[].class, AtomicLong.class, AtomicInteger.class, AtomicBoolean.class, BitSet.class);

    private static final Map<Class<?>, Scalar<?>> ALL = Stream.<Scalar<?>>of(
                    new Scalar<>(Boolean.class, Output::writeBoolean, Input::readBoolean),
                    new Scalar<>(Byte.class, (out, value) -> out.writeByte(value), Input::readByte),
                    new Scalar<>(Short.class, (out, value) -> out.writeShort(value), Input::readShort),
                    new Scalar<>(Character.class, Output::writeChar, Input::readChar),
                    new Scalar<>(
                            Integer.class, (out, value) -> out.writeVarInt(value, false), in -> in.readVarInt(false)),
                    new Scalar<>(
                            Long.class, (out, value) -> out.writeVarLong(value, false), in -> in.readVarLong(false)),
                    new Scalar<>(Float.class, Output::writeFloat, Input::readFloat),
                    new Scalar<>(Double.class, Output::writeDouble, Input::readDouble),
                    new Scalar<>(String.class, Output::writeString, Input::readString),
                    new Scalar<>(
                            UUID.class,
                            (out, id) -> {
                                out.writeLong(id.getMostSignificantBits());
                                out.writeLong(id.getLeastSignificantBits());
                            },
                            in -> new UUID(in.readLong(), in.readLong())),
                    new Scalar<>(
                            AtomicLong.class,
                            (out, value) -> out.writeVarLong(value.get(), false),
                            in -> new AtomicLong(in.readVarLong(false))),
                    new Scalar<>(
                            AtomicInteger.class,
                            (out, value) -> out.writeVarInt(value.get(), false),
                            in -> new AtomicInteger(in.readVarInt(false))),
                    new Scalar<>(
                            AtomicBoolean.class,
                            (out, value) -> out.writeBoolean(value.get()),
                            in -> new AtomicBoolean(in.readBoolean())),
                    new Scalar<>(
                            BigDecimal.class,
                            (out, value) -> {
                                writeBytes(out, value.unscaledValue().toByteArray());
                                out.writeVarInt(value.scale(), false);
                            },
                            in -> new BigDecimal(new BigInteger(readBytes(in)), in.readVarInt(false))),
                    asBytes(byte[].class, bytes -> bytes, bytes -> bytes),
                    asBytes(Bytes.class, Bytes::toArray, Bytes::wrap),
                    asBytes(BigInteger.class, BigInteger::toByteArray, BigInteger::new),
                    asBytes(BitSet.class, BitSet::toByteArray, BitSet::valueOf),
                    asText(Instant.class, Instant::parse),
                    asText(Duration.class, Duration::parse),
                    asText(LocalDate.class, LocalDate::parse),
                    asText(LocalTime.class, LocalTime::parse),
                    asText(LocalDateTime.class, LocalDateTime::parse),
                    asText(OffsetDateTime.class, OffsetDateTime::parse),
                    asText(ZonedDateTime.class, ZonedDateTime::parse),
                    asText(ZoneId.class, ZoneId::of))
            .collect(Collectors.toMap(Scalar::type, scalar -> scalar));

    private record Scalar<T>(Class<T> type, BiConsumer<Output, T> writer, Function<Source, T> reader) {
        void write(Output out, Object value) {
            writer.accept(out, type.cast(value));
        }
    }

    private Scalars() {}

    /** Returns null for any other class. */
    static @Nullable Shape shapeOf(Class<?> type) {
        Scalar<?> scalar = type.isEnum()
                ? constants(type)
                : ALL.get(MethodType.methodType(type).wrap().returnType());
        return scalar == null ? null : new ScalarShape(type, scalar);
    }

    private static <T> Scalar<T> asText(Class<T> type, Function<String, T> parser) {
        return new Scalar<>(
                type, (out, value) -> out.writeString(value.toString()), in -> parser.apply(in.readString()));
    }

    private static <T> Scalar<T> asBytes(Class<T> type, Function<T, byte[]> printer, Function<byte[], T> parser) {
        return new Scalar<>(
                type, (out, value) -> writeBytes(out, printer.apply(value)), in -> parser.apply(readBytes(in)));
    }

    private static void writeBytes(Output out, byte[] bytes) {
        out.writeVarInt(bytes.length, true);
        out.writeBytes(bytes);
    }

    private static byte[] readBytes(Source in) {
        return in.readBytes(in.readCount());
    }

    private static <T> Scalar<T> constants(Class<T> type) {
        Map<String, T> byName = Stream.of(type.getEnumConstants())
                .collect(Collectors.toMap(constant -> ((Enum<?>) constant).name(), constant -> constant));
        return new Scalar<>(type, (out, constant) -> out.writeString(((Enum<?>) constant).name()), in -> {
            String name = String.valueOf(in.readString());
            T constant = byName.get(name);
            if (constant == null) {
                throw new MalformedDataException(
                        "the constant " + Bytes.of(name).quoted() + " of " + type.getSimpleName()
                                + " is gone. Keep it, or declare a migration");
            }
            return constant;
        });
    }

    /** Only a value that can change needs its identity kept. */
    private static final class ScalarShape extends Shape {
        private final Scalar<?> scalar;
        private final boolean hasIdentity;

        ScalarShape(Class<?> type, Scalar<?> scalar) {
            super(type);
            this.scalar = scalar;
            this.hasIdentity = MUTABLE.contains(type);
        }

        @Override
        public void write(Kryo kryo, Output out, Object value) {
            scalar.write(out, value);
        }

        @Override
        Object read(Kryo kryo, Source in) {
            return scalar.reader.apply(in);
        }

        @Override
        void writeValue(Kryo kryo, Output out, @Nullable Object value) {
            if (hasIdentity) {
                super.writeValue(kryo, out, value);
                return;
            }
            if (!declared.isPrimitive()) {
                out.writeBoolean(value != null);
            }
            if (value != null) {
                write(kryo, out, value);
            }
        }

        @Override
        @Nullable
        Object readValue(Kryo kryo, Source in) {
            if (hasIdentity) {
                return super.readValue(kryo, in);
            }
            return declared.isPrimitive() || in.readBoolean() ? read(kryo, in) : null;
        }

        @Override
        @Nullable
        Object absent() {
            return Array.get(Array.newInstance(declared, 1), 0);
        }
    }
}

package io.parquetjdbc.records.mapping;

import java.util.function.DoubleFunction;
import java.util.function.LongFunction;

/** Converts between the primitive classes and the {@code long} or {@code double} in which readers and writers pass them. */
final class Primitives {
    private Primitives() {}

    /** Returns a reader of the wrappers of the primitive {@code type}, which {@code reader} reads. */
    static ValueReader createBoxingReader(Class<?> type, ValueReader reader) {
        return switch (type.getName()) {
            case "boolean" -> mapLongs(reader, value -> value != 0);
            case "byte" -> mapLongs(reader, value -> (byte) value);
            case "short" -> mapLongs(reader, value -> (short) value);
            case "char" -> mapLongs(reader, value -> (char) value);
            case "int" -> mapLongs(reader, value -> (int) value);
            case "long" -> mapLongs(reader, value -> value);
            case "float" -> mapDoubles(reader, value -> (float) value);
            default -> mapDoubles(reader, value -> value);
        };
    }

    static ValueReader mapLongs(ValueReader reader, LongFunction<Object> mapper) {
        return (vector, rows) -> {
            long[] values = (long[]) reader.readValues(vector, rows);
            Object[] objects = new Object[values.length];
            for (int i = 0; i < values.length; i++) {
                objects[i] = mapper.apply(values[i]);
            }
            return objects;
        };
    }

    static ValueReader mapDoubles(ValueReader reader, DoubleFunction<Object> mapper) {
        return (vector, rows) -> {
            double[] values = (double[]) reader.readValues(vector, rows);
            Object[] objects = new Object[values.length];
            for (int i = 0; i < values.length; i++) {
                objects[i] = mapper.apply(values[i]);
            }
            return objects;
        };
    }

    /** Fills {@code target}, an array of any class, from a reader's {@code values}, starting at index {@code from}. */
    static void copyElements(Object values, int from, Object target, int length) {
        switch (target) {
            case boolean[] booleans -> {
                for (int i = 0; i < length; i++) {
                    booleans[i] = ((long[]) values)[from + i] != 0;
                }
            }
            case byte[] bytes -> {
                for (int i = 0; i < length; i++) {
                    bytes[i] = (byte) ((long[]) values)[from + i];
                }
            }
            case short[] shorts -> {
                for (int i = 0; i < length; i++) {
                    shorts[i] = (short) ((long[]) values)[from + i];
                }
            }
            case char[] chars -> {
                for (int i = 0; i < length; i++) {
                    chars[i] = (char) ((long[]) values)[from + i];
                }
            }
            case int[] ints -> {
                for (int i = 0; i < length; i++) {
                    ints[i] = (int) ((long[]) values)[from + i];
                }
            }
            case float[] floats -> {
                for (int i = 0; i < length; i++) {
                    floats[i] = (float) ((double[]) values)[from + i];
                }
            }
            default -> System.arraycopy(values, from, target, 0, length);
        }
    }

    /** Passes each element of {@code array}, which has any class but {@code byte[]}, to {@code writer}. */
    static void writeElements(Object array, ValueWriter writer) {
        switch (array) {
            case boolean[] booleans -> {
                for (boolean value : booleans) {
                    writer.writeLong(value ? 1 : 0);
                }
            }
            case short[] shorts -> {
                for (short value : shorts) {
                    writer.writeLong(value);
                }
            }
            case char[] chars -> {
                for (char value : chars) {
                    writer.writeLong(value);
                }
            }
            case int[] ints -> {
                for (int value : ints) {
                    writer.writeLong(value);
                }
            }
            case long[] longs -> {
                for (long value : longs) {
                    writer.writeLong(value);
                }
            }
            case float[] floats -> {
                for (float value : floats) {
                    writer.writeDouble(value);
                }
            }
            case double[] doubles -> {
                for (double value : doubles) {
                    writer.writeDouble(value);
                }
            }
            default -> {
                for (Object value : (Object[]) array) {
                    writer.writeObject(value);
                }
            }
        }
    }
}

package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;

/** The code points of one string at a time, in a reusable array. Not thread-safe. */
final class CodePoints {
    /** The size of the array relative to the UTF-8 bytes. */
    static final int SIZE_FACTOR = Integer.BYTES;

    int[] values = new int[0];
    int length;

    static CodePoints of(String text) {
        CodePoints codePoints = new CodePoints();
        codePoints.values = text.codePoints().toArray();
        codePoints.length = codePoints.values.length;
        return codePoints;
    }

    /** Replaces the contents with the string at {@code row} of {@code vector}, and returns this object. */
    CodePoints load(FlatVector vector, int row) {
        BytesVector strings = (BytesVector) vector;
        byte[] data = strings.data();
        int end = strings.starts()[row] + strings.lengths()[row];
        if (values.length < strings.lengths()[row]) {
            values = new int[strings.lengths()[row]];
        }
        int count = 0;
        for (int position = strings.starts()[row], next; position < end; position = next) {
            next = data[position] >= 0 ? position + 1 : Utf8.findNext(data, position, end);
            values[count++] = Utf8.decode(data, position, next);
        }
        length = count;
        return this;
    }
}

package io.parquetjdbc.text.csv;

import io.parquetjdbc.text.common.TemporalParser;
import io.parquetjdbc.vector.LongVector;
import java.time.ZoneId;

/** Reads dates, times and timestamps. */
final class TemporalColumnReader extends CsvColumnReader {
    private final TemporalParser parser;
    private final LongVector longs = (LongVector) vector;

    TemporalColumnReader(CsvColumn column, CsvReadOptions options, ZoneId zone) {
        super(column, options);
        parser = new TemporalParser(column.type(), column.temporalFormat(), zone);
    }

    @Override
    void setValue(int row, char[] chars, int from, int to) {
        if (!parser.trySet(longs, row, chars, from, to)) {
            throw createConversionError(chars, from, to);
        }
    }

    @Override
    long getRetainedBytes() {
        return super.getRetainedBytes() + parser.getRetainedBytes();
    }
}

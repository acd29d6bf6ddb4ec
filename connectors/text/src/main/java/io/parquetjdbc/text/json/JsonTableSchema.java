package io.parquetjdbc.text.json;

import java.util.List;

/**
 * What the samples of a table's files show.
 *
 * @param layouts the layout of each file
 * @param row the struct of all columns
 * @param hasObjectRecords whether a record is a value of {@code row}, and not of its only column
 */
record JsonTableSchema(List<JsonLayout> layouts, JsonField row, boolean hasObjectRecords, long averageRecordBytes) {
    private static final long BYTES_PER_FILE = 512;

    long getRetainedBytes() {
        return BYTES_PER_FILE * layouts.size() + row.estimateBytes();
    }
}

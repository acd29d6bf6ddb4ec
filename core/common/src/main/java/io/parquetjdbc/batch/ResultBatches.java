package io.parquetjdbc.batch;

import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;

/** The rows of a result set as batches of column vectors. Obtain it with {@code resultSet.unwrap(ResultBatches.class)}. */
public interface ResultBatches {
    /** Returns the labels and types of the columns. The {@code basicTypes} option does not change them. */
    List<Field> getFields();

    /** Returns the time zone that the connection had when the statement ran. */
    ZoneId getTimeZone();

    /**
     * Returns a stream of the rows after the cursor. Each batch moves the cursor to its last row, must not be modified, and is valid
     * until the cursor moves again. Every failure is a {@link io.parquetjdbc.error.ParquetException}. Closing the stream closes the
     * result set.
     */
    BatchStream readBatches();
}

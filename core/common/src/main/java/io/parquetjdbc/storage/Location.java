package io.parquetjdbc.storage;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.SupportsPushdown;
import java.time.ZoneId;

/** A location with its connection options. It holds no resource, and is thread-safe. */
public interface Location {
    ExecutionConfig getExecutionConfig();

    /** Returns the zone in which instants are converted to and from wall-clock values. */
    ZoneId getZone();

    /** Returns the location's files as one table. The first call lists them, and later calls reuse its listings. */
    Table openTable(QueryContext context);

    /** Creates an unpublished file at the location. Unless {@code replace} is set, it throws if a file exists there. */
    NewFile createFile(boolean replace, QueryContext context);

    static ParquetException newFileExistsError(String location) {
        return new ParquetException(
                ErrorCode.FILE_EXISTS, location + " exists already, and only the method replace replaces it");
    }

    /**
     * A table that is valid while the context that opened it is open.
     *
     * @param visibleColumnCount the number of leading columns that are read by default; the hidden columns follow
     */
    record Table(SupportsPushdown provider, int visibleColumnCount) {}
}

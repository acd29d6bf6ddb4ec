package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.CacheReservation;
import io.parquetjdbc.runtime.Evictable;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one connection's scans skipped under {@code ignore_errors}, which the table {@code reject_errors} lists. Thread-safe.
 *
 * <p>It is bounded in rows and bytes. Beyond the bounds, and when its memory is evicted, rows are only counted: first those of the oldest scan, and within a scan the last ones, so that the result does not depend on the order of the workers.
 */
public final class RejectedRows implements Evictable {
    public static final String TABLE_NAME = "reject_errors";

    static final int MAX_ROW_COUNT = 10_000;
    private static final int MAX_SCAN_COUNT = 100;
    public static final int MAX_TEXT_LENGTH = 1000;
    private static final long MAX_BYTES = 8 << 20;

    /** The scans that have rejected a row, oldest first. */
    private final List<Log> logs = new ArrayList<>();

    private @Nullable CacheReservation memory;
    private long scanCount;
    private int rowCount;

    /** Why a row was rejected. */
    public enum Cause {
        CAST,
        MISSING_COLUMNS,
        TOO_MANY_COLUMNS,
        /** Unbalanced quotes in CSV, or invalid JSON. */
        MALFORMED,
        INVALID_ENCODING
    }

    private record Row(
            String path,
            long line,
            @Nullable String columnName,
            Cause cause,
            String message,
            String text,
            long sequenceNumber) {
        static final Comparator<Row> FILE_ORDER =
                Comparator.comparing(Row::path).thenComparingLong(Row::line).thenComparingLong(Row::sequenceNumber);

        long estimateBytes() {
            return 200 + (long) Character.BYTES * (message.length() + text.length());
        }
    }

    /** Identifies the files of a scan without retaining their list. */
    private record FileListKey(List<String> firstPath, int pathCount, int pathsHash) {}

    /** The rejected rows of one scan. Any worker may add to it. */
    public final class Log {
        private final long scanId = ++scanCount;
        private final FileListKey files;
        private final NavigableSet<Row> rows = new TreeSet<>(Row.FILE_ORDER);
        private long rejectedCount;

        private Log(FileListKey files) {
            this.files = files;
        }

        /**
         * Records a row that the scan skips.
         *
         * @param line the line on which the row begins, from 1
         * @param columnName null if the cause is not one value
         * @param rowText the row as the file has it; a long one is truncated
         */
        public void add(
                String path, long line, @Nullable String columnName, Cause cause, String message, String rowText) {
            synchronized (RejectedRows.this) {
                if (rejectedCount++ == 0) {
                    removeLog(files);
                    logs.add(this);
                    if (logs.size() > MAX_SCAN_COUNT) {
                        removeLog(logs.getFirst().files);
                    }
                }
                if (logs.contains(this)) {
                    addRow(
                            this,
                            new Row(
                                    path,
                                    line,
                                    columnName,
                                    cause,
                                    truncateText(message),
                                    truncateText(rowText),
                                    rejectedCount));
                }
            }
        }
    }

    /** Starts the log of a scan of {@code paths}. It replaces that of an earlier scan of the same files. */
    public synchronized Log startScan(List<String> paths, QueryContext context) {
        if (memory == null) {
            memory = new CacheReservation(context.getEngine().getMemoryPool(), this, Priority.METADATA);
        }
        FileListKey files = new FileListKey(paths.stream().limit(1).toList(), paths.size(), paths.hashCode());
        removeLog(files);
        return new Log(files);
    }

    private static String truncateText(String text) {
        if (text.length() <= MAX_TEXT_LENGTH) {
            return text;
        }
        boolean splitsSurrogatePair = Character.isHighSurrogate(text.charAt(MAX_TEXT_LENGTH - 1));
        return text.substring(0, MAX_TEXT_LENGTH - (splitsSurrogatePair ? 1 : 0)) + "...";
    }

    private void addRow(Log log, Row row) {
        CacheReservation reservation = requireNonNull(memory);
        if (reservation.tryAdd(row.estimateBytes())) {
            log.rows.add(row);
            rowCount++;
        }
        for (Log oldest : logs) {
            while (!oldest.rows.isEmpty() && (rowCount > MAX_ROW_COUNT || reservation.getReservedBytes() > MAX_BYTES)) {
                removeLastRow(oldest);
            }
        }
    }

    private void removeLastRow(Log log) {
        requireNonNull(memory).release(log.rows.removeLast().estimateBytes());
        rowCount--;
    }

    private void removeRows(Log log) {
        while (!log.rows.isEmpty()) {
            removeLastRow(log);
        }
    }

    private void removeLog(FileListKey files) {
        logs.stream().filter(log -> log.files.equals(files)).forEach(this::removeRows);
        logs.removeIf(log -> log.files.equals(files));
    }

    /** Releases all memory. The counts remain. */
    @Override
    public synchronized void evict() {
        logs.forEach(this::removeRows);
    }

    /** Returns the current rows as a table. A scan's last row has the {@code error_type} OMITTED if some are not listed. */
    public synchronized RowSource createTable() {
        List<List<@Nullable Object>> tableRows = new ArrayList<>();
        for (Log log : logs) {
            for (Row row : log.rows) {
                tableRows.add(Arrays.asList(
                        log.scanId,
                        row.path(),
                        row.line(),
                        row.columnName(),
                        row.cause().name().replace('_', ' '),
                        row.text(),
                        row.message()));
            }
            long omittedCount = log.rejectedCount - log.rows.size();
            if (omittedCount > 0) {
                tableRows.add(Arrays.asList(
                        log.scanId,
                        null,
                        null,
                        null,
                        "OMITTED",
                        null,
                        omittedCount + " more rejected rows are not listed"));
            }
        }
        return new ObjectRowSource(
                TABLE_NAME,
                FieldListParser.parseFields(
                        "scan_id# file line# column_name error_type csv_line error_message", DataType.BIGINT),
                _ -> tableRows.iterator());
    }
}

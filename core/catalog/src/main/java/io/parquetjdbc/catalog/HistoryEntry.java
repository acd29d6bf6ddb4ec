package io.parquetjdbc.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a {@link TableFormat}'s table, and one row of {@code table_history}.
 *
 * @param version the number that {@link TableVersion.Numbered} takes
 * @param operation as the writer named it, or null if it recorded none
 * @param references the tags and branches that point to this version
 * @param details the writer's parameters and metrics
 */
public record HistoryEntry(
        long version,
        Instant timestamp,
        @Nullable String operation,
        List<String> references,
        Map<String, String> details) {}

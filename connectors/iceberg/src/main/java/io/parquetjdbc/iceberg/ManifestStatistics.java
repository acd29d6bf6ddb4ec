package io.parquetjdbc.iceberg;

import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.SystematicSampler;
import io.parquetjdbc.table.TableStatistics;
import io.parquetjdbc.table.ValueRange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Estimates for the optimizer that open no data file: the row count from the manifest list, and ranges from the oldest and newest manifests. */
final class ManifestStatistics implements TableStatistics {
    private static final int SAMPLED_MANIFESTS = 2;
    private static final int SAMPLED_FILES = 256;

    private final IcebergTable table;
    private final List<ManifestList.Entry> manifests;
    private final double rowCount;
    private final Map<ColumnPath, Optional<ValueRange>> ranges = new HashMap<>();

    ManifestStatistics(IcebergTable table) {
        this.table = table;
        this.manifests = table.manifests.getManifestList().dataManifests();
        this.rowCount = Math.max(
                1, manifests.stream().mapToDouble(ManifestList.Entry::rowCount).sum());
    }

    @Override
    public double getRowCount() {
        return rowCount;
    }

    @Override
    public boolean isSampled() {
        return true;
    }

    @Override
    public @Nullable ValueRange getRange(ColumnPath path) {
        return ranges.computeIfAbsent(path, this::findRange).orElse(null);
    }

    private Optional<ValueRange> findRange(ColumnPath path) {
        FilterColumn column = FilterColumn.find(table.schema, path);
        if (column == null || column.type().isStoredAsBytes()) {
            return Optional.empty();
        }
        List<OrderedValue> bounds = SystematicSampler.sampleEvenly(manifests, SAMPLED_MANIFESTS).stream()
                .flatMap(manifest ->
                        SystematicSampler.sampleEvenly(
                                table.manifests.loadManifest(manifest).metrics(), SAMPLED_FILES)
                                .stream())
                .flatMap(metrics -> Stream.ofNullable(metrics.findStatistics(column)))
                .flatMap(statistics ->
                        Stream.concat(Stream.ofNullable(statistics.min()), Stream.ofNullable(statistics.max())))
                .map(bound -> OrderedValue.of(bound, 0))
                .toList();
        return ValueRange.ofBounds(bounds, column.type().isFloatingPoint());
    }
}

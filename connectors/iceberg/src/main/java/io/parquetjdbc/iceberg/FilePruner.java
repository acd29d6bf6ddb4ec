package io.parquetjdbc.iceberg;

import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.table.ColumnPath;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;

/** Evaluates a scan's filter against the partition summaries of manifests, and the partitions and metrics of data files. Thread-safe. */
final class FilePruner {
    private final ScanFilter filter;
    private final IcebergSchemas schemas;
    private final IdentityHashMap<ScanFilter.In, Leaf> leaves = new IdentityHashMap<>();

    /** A predicate on one column, and its projections onto the partition fields of each spec that derive from the column. */
    private record Leaf(FilterColumn column, ValueSet values, Map<Integer, List<FieldPredicate>> predicatesBySpecId) {}

    private record FieldPredicate(int fieldIndex, PartitionPredicate predicate) {}

    /** @param paths the columns to which {@code filter} refers by index */
    FilePruner(ScanFilter filter, List<ColumnPath> paths, Schema schema, IcebergSchemas schemas) {
        this.filter = filter;
        this.schemas = schemas;
        filter.streamLeaves().forEach(inFilter -> {
            FilterColumn column = FilterColumn.find(schema, paths.get(inFilter.column()));
            if (column != null) {
                leaves.put(inFilter, new Leaf(column, inFilter.values(), new ConcurrentHashMap<>()));
            }
        });
    }

    boolean canPrune() {
        return !leaves.isEmpty();
    }

    boolean mayMatch(ManifestList.Entry manifest) {
        return evaluateFilter(leaf -> mayMatchPartition(leaf, manifest.specId(), manifest.partitionRanges()::get));
    }

    boolean mayMatch(FileEntry file, FileMetrics metrics) {
        FileEntry.Partition partition = file.partition();
        return evaluateFilter(leaf -> {
            if (!mayMatchPartition(
                    leaf,
                    partition.specId(),
                    index -> PartitionRange.ofValue(partition.values().get(index)))) {
                return false;
            }
            ColumnStatistics statistics = metrics.findStatistics(leaf.column());
            return statistics == null || statistics.evaluatePredicate(leaf.values()) != PredicateResult.NEVER;
        });
    }

    private boolean evaluateFilter(Predicate<Leaf> mayMatchLeaf) {
        PredicateResult result = filter.evaluate(inFilter -> {
            Leaf leaf = leaves.get(inFilter);
            return leaf == null || mayMatchLeaf.test(leaf) ? PredicateResult.MAYBE : PredicateResult.NEVER;
        });
        return result != PredicateResult.NEVER;
    }

    private boolean mayMatchPartition(Leaf leaf, int specId, IntFunction<PartitionRange> getRange) {
        for (FieldPredicate field :
                leaf.predicatesBySpecId().computeIfAbsent(specId, _ -> createPredicates(leaf, specId))) {
            if (!field.predicate().mayMatch(getRange.apply(field.fieldIndex()))) {
                return false;
            }
        }
        return true;
    }

    private List<FieldPredicate> createPredicates(Leaf leaf, int specId) {
        List<PartitionField> fields = schemas.getSpec(specId).fields();
        List<FieldPredicate> predicates = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            PartitionPredicate predicate = fields.get(index).sourceId()
                            == leaf.column().fieldId()
                    ? PartitionPredicate.create(fields.get(index), leaf.column().type(), leaf.values())
                    : null;
            if (predicate != null) {
                predicates.add(new FieldPredicate(index, predicate));
            }
        }
        return predicates;
    }
}

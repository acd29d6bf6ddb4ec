package io.parquetjdbc.records.mapping;

import static java.util.Objects.requireNonNullElseGet;

import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts the rows of batches to records. It is not thread-safe, and is unusable after a failure. */
public final class RowMapper {
    private final JavaType.RecordType record;
    private final List<Field> columns;
    private final ZoneId zone;
    private final StructReader reader;
    private final List<ColumnPath> requiredPaths = new ArrayList<>();
    private final @Nullable DictionaryCache[] caches;
    private int[] rows = {};
    private int[][] idBuffers = {};

    /** Throws if a component of {@code recordClass} matches none of {@code columns}, or cannot hold its column's type. */
    public RowMapper(Class<?> recordClass, List<Field> columns, ZoneId zone) {
        this(JavaTypeResolver.resolveRecord(recordClass), columns, zone);
    }

    private RowMapper(JavaType.RecordType record, List<Field> columns, ZoneId zone) {
        this.record = record;
        this.columns = columns;
        this.zone = zone;
        ReaderBinder.BoundRecord bound = new ReaderBinder(zone)
                .bindRecord(record, columns, new Binding(record.rawClass().getSimpleName(), "column", ""));
        reader = bound.reader();
        caches = new DictionaryCache[record.componentTypes().size()];
        for (int i = 0; i < caches.length; i++) {
            requiredPaths.add(ColumnPath.of(reader.getFieldIndex(i))
                    .withSubfields(bound.subfields().get(i)));
            JavaType type = record.componentTypes().get(i);
            caches[i] = !type.rawClass().isPrimitive() && isImmutable(type)
                    ? new DictionaryCache(reader.getReader(i))
                    : null;
        }
    }

    private static boolean isImmutable(JavaType type) {
        return type instanceof JavaType.OptionalType optional
                ? isImmutable(optional.value())
                : type instanceof JavaType.ScalarType && !type.rawClass().isArray();
    }

    /** Returns the column of each component, with the subfields that it needs. */
    public List<ColumnPath> getRequiredPaths() {
        return requiredPaths;
    }

    /**
     * Returns a thread-safe function from a projected batch to its records, or null if their creation runs code of the
     * application.
     */
    public @Nullable Function<Batch, Object[]> createConcurrentFunction() {
        if (ApplicationCode.isRunToCreate(record)) {
            return null;
        }
        Deque<RowMapper> idleMappers = new ConcurrentLinkedDeque<>();
        return batch -> {
            RowMapper mapper = requireNonNullElseGet(idleMappers.poll(), () -> new RowMapper(record, columns, zone));
            Object[] records = mapper.readRecords(batch, /* isProjected= */ true, 0, batch.size());
            idleMappers.push(mapper);
            return records;
        };
    }

    /**
     * Returns the records of {@code count} rows, starting at row {@code from}.
     *
     * @param isProjected whether the columns of {@code batch} are {@link #getRequiredPaths}, rather than all columns
     */
    public Object[] readRecords(Batch batch, boolean isProjected, int from, int count) {
        if (rows.length != count) {
            rows = new int[count];
            idBuffers = new int[caches.length][count];
        }
        for (int i = 0; i < count; i++) {
            rows[i] = from + i;
        }
        for (int i = 0; i < caches.length; i++) {
            Vector vector = batch.column(isProjected ? i : reader.getFieldIndex(i));
            if (vector instanceof DictionaryVector encoded) {
                System.arraycopy(encoded.ids(), from, idBuffers[i], 0, count);
                loadEncodedComponent(i, encoded, idBuffers[i]);
            } else {
                reader.loadComponent(i, reader.getReader(i), vector.flat(), rows);
            }
        }
        return reader.constructRecords(count);
    }

    private void loadEncodedComponent(int componentIndex, DictionaryVector vector, int[] ids) {
        DictionaryCache cache = caches[componentIndex];
        Object entries = cache == null ? null : cache.findEntries(vector, ids);
        if (entries != null) {
            reader.setComponent(componentIndex, entries, ids);
            return;
        }
        ValueReader columnReader = reader.getReader(componentIndex);
        // The dictionary of a nullable column has a null entry even if no row uses it.
        if (!vector.mayHaveNulls() && columnReader instanceof NullHandlingReader nullHandler) {
            columnReader = nullHandler.delegate();
        }
        reader.loadComponent(componentIndex, columnReader, vector.dictionary(), ids);
    }
}

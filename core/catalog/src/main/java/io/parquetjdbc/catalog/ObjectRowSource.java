package io.parquetjdbc.catalog;

import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.ObjectRowGenerator;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.Field;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A small table whose rows are Java objects.
 *
 * @param rowReader returns the rows for one scan
 */
public record ObjectRowSource(
        String name,
        List<Field> columns,
        Function<QueryContext, Iterator<? extends List<? extends @Nullable Object>>> rowReader)
        implements RowSource {
    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        return new GeneratedSource(1, _ -> new ObjectRowGenerator(columns, columnIndexes, rowReader.apply(context)));
    }
}

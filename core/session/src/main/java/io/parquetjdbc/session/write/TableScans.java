package io.parquetjdbc.session.write;

import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.ScanSpecification;
import java.util.List;
import java.util.stream.IntStream;

/** Scans files without a query plan. */
final class TableScans {
    private TableScans() {}

    /** Returns the first {@code columnCount} columns of the rows that pass {@code filter}, in table order. */
    static BatchStream open(ParquetFileTable table, int columnCount, ScanFilter filter, QueryContext context) {
        ScanSpecification specification = new ScanSpecification(
                IntStream.range(0, table.columns().size())
                        .mapToObj(ColumnPath::of)
                        .toList(),
                IntStream.range(0, columnCount).boxed().toList(),
                filter,
                List.of(),
                ScanFilter.acceptAll(),
                Long.MAX_VALUE);
        return new OrderedBatchStream(
                table.planScan(specification, context).open(/* isBuffered= */ true), BatchLimits.BULK, context);
    }
}

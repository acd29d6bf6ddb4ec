package io.parquetjdbc.benchmarks;

import dev.hardwood.Hardwood;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.schema.ColumnProjection;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.runtime.BatchSink;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;

/** Sums three columns without nulls through the column API of each reader. */
final class ReaderSuite {
    private static final String[] COLUMNS = {"fare_amount", "tip_amount", "trip_distance"};

    private ReaderSuite() {}

    static void run(List<BenchmarkDataset> variants) throws Exception {
        System.out.printf(
                "%-20s %13s %9s %11s %9s %16s%n", "files by", "parquet-java", "Hardwood", "read", "readInto", "ratio");
        List<Double> streamSpeedups = new ArrayList<>();
        List<Double> sinkSpeedups = new ArrayList<>();
        try (Hardwood hardwood = Hardwood.create()) {
            for (BenchmarkDataset variant : variants) {
                List<Path> files = TripsData.listFiles(variant);
                double[] millis = BenchmarkRunner.measureMedianMillis(
                        "the sum",
                        List.of(
                                () -> sumWithParquetJava(files),
                                () -> sumWithHardwood(hardwood, files),
                                () -> sumWithStream(files),
                                () -> sumWithSinks(files)));
                streamSpeedups.add(millis[1] / millis[2]);
                sinkSpeedups.add(millis[1] / millis[3]);
                System.out.printf(
                        "%-20s %13.1f %9.1f %11.1f %9.1f %8.2fx %5.2fx%n",
                        variant.name(),
                        millis[0],
                        millis[1],
                        millis[2],
                        millis[3],
                        millis[1] / millis[2],
                        millis[1] / millis[3]);
            }
        }
        System.out.printf(
                "%nreader, all files: %.2fx Hardwood with read, %.2fx with readInto%n",
                BenchmarkRunner.computeGeometricMean(streamSpeedups),
                BenchmarkRunner.computeGeometricMean(sinkSpeedups));
    }

    private static double sumValues(double[] values, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum;
    }

    private static final class SumSink implements BatchSink {
        final double[] totals = new double[COLUMNS.length];

        @Override
        public void accept(Batch batch) {
            for (int i = 0; i < totals.length; i++) {
                totals[i] += sumValues(((DoubleVector) batch.column(i).flat()).values(), batch.size());
            }
        }
    }

    private static double[] sumWithStream(List<Path> files) {
        SumSink sink = new SumSink();
        for (Path file : files) {
            try (BatchStream batches = ParquetReader.open(file).select(COLUMNS).read()) {
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    sink.accept(batch);
                }
            }
        }
        return sink.totals;
    }

    private static double[] sumWithSinks(List<Path> files) {
        double[] totals = new double[COLUMNS.length];
        for (Path file : files) {
            for (SumSink sink : ParquetReader.open(file).select(COLUMNS).readInto(SumSink::new)) {
                Arrays.setAll(totals, i -> totals[i] + sink.totals[i]);
            }
        }
        return totals;
    }

    private static double[] sumWithHardwood(Hardwood hardwood, List<Path> files) throws IOException {
        double[] totals = new double[COLUMNS.length];
        try (var reader = hardwood.openAll(InputFile.ofPaths(files));
                ColumnReaders columns = reader.columnReaders(ColumnProjection.columns(COLUMNS))) {
            while (columns.nextBatch()) {
                for (int i = 0; i < totals.length; i++) {
                    totals[i] += sumValues(columns.getColumnReader(COLUMNS[i]).getDoubles(), columns.getRecordCount());
                }
            }
        }
        return totals;
    }

    private static double[] sumWithParquetJava(List<Path> files) throws IOException {
        double[] totals = new double[COLUMNS.length];
        for (Path file : files) {
            try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
                MessageType fileSchema = reader.getFileMetaData().getSchema();
                MessageType schema = new MessageType(
                        "trips", Stream.of(COLUMNS).map(fileSchema::getType).toList());
                reader.setRequestedSchema(schema);
                for (PageReadStore pages = reader.readNextRowGroup();
                        pages != null;
                        pages = reader.readNextRowGroup()) {
                    var store = new ColumnReadStoreImpl(
                            pages,
                            new GroupRecordConverter(schema).getRootConverter(),
                            schema,
                            reader.getFileMetaData().getCreatedBy());
                    List<ColumnDescriptor> columns = schema.getColumns();
                    for (int i = 0; i < totals.length; i++) {
                        totals[i] += sumValues(store.getColumnReader(columns.get(i)), pages.getRowCount());
                    }
                }
            }
        }
        return totals;
    }

    private static double sumValues(org.apache.parquet.column.ColumnReader column, long rowCount) {
        double sum = 0;
        for (long row = 0; row < rowCount; row++) {
            sum += column.getDouble();
            column.consume();
        }
        return sum;
    }
}

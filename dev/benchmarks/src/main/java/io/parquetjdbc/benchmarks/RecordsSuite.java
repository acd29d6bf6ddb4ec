package io.parquetjdbc.benchmarks;

import dev.hardwood.Hardwood;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import io.parquetjdbc.benchmarks.BenchmarkRunner.BenchmarkTask;
import io.parquetjdbc.records.ParquetRecords;
import io.parquetjdbc.records.RecordWriter;
import io.parquetjdbc.writer.WriterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;

/**
 * Reads records beside Hardwood's row reader, and writes them beside parquet-avro. Both writers use ZSTD at level 1.
 * parquet-avro gets {@link GenericRecord}s that were built in advance, and does not sync its file, as RecordWriter does.
 */
final class RecordsSuite {
    private static final int WRITTEN_ROWS = 300_000;
    private static final int SMALL_ROWS = 1000;
    private static final int SMALL_REPETITIONS = 50;

    private final Path outputDirectory;
    private final Pattern nameFilter;

    RecordsSuite(Path outputDirectory, Pattern nameFilter) {
        this.outputDirectory = outputDirectory;
        this.nameFilter = nameFilter;
    }

    void run(Path trips, Path customers) throws Exception {
        Files.createDirectories(outputDirectory);
        System.out.printf("%-20s %-13s %10s %10s %7s%n", "case", "peer", "peer, ms", "driver, ms", "ratio");
        try (Hardwood hardwood = Hardwood.create()) {
            runWorkload("flat", new TripRecords(), trips, hardwood);
            runWorkload("nested", new CustomerRecords(), customers, hardwood);
        }
    }

    private <T extends Record> void runWorkload(String name, RecordWorkload<T> workload, Path file, Hardwood hardwood)
            throws Exception {
        measureReading("read/" + name, workload, file, hardwood, 1);
        Path smallFile = outputDirectory.resolve("small.parquet");
        List<T> smallRecords = readFirstRecords(workload, file, SMALL_ROWS);
        writeWithAvro(workload, smallRecords.stream().map(workload::toAvro).toList(), smallFile);
        measureReading("read/small-" + name, workload, smallFile, hardwood, SMALL_REPETITIONS);
        if (nameFilter.matcher("write/" + name).find()) {
            measureWriting("write/" + name, workload, readFirstRecords(workload, file, WRITTEN_ROWS), 1);
        }
        measureWriting("write/small-" + name, workload, smallRecords, SMALL_REPETITIONS);
    }

    private static <T extends Record> List<T> readFirstRecords(RecordWorkload<T> workload, Path file, int count) {
        try (Stream<T> records = ParquetRecords.read(file, workload.getRecordClass())) {
            return records.limit(count).toList();
        }
    }

    /** Stores each record in the heap, as any real consumer does, so that the JIT cannot remove its allocation. */
    private static final class RecordSink<T extends Record> implements Consumer<T> {
        private final RecordWorkload<T> workload;
        private final double[] digest = new double[1];

        @SuppressWarnings("UnusedVariable")
        private final Object[] recentRecords = new Object[16];

        private int count;

        RecordSink(RecordWorkload<T> workload) {
            this.workload = workload;
        }

        @Override
        public void accept(T record) {
            recentRecords[count++ & 15] = record;
            digest[0] += workload.computeDigest(record);
        }
    }

    private <T extends Record> void measureReading(
            String name, RecordWorkload<T> workload, Path file, Hardwood hardwood, int repetitions) throws Exception {
        BenchmarkTask peer = () -> {
            RecordSink<T> sink = new RecordSink<>(workload);
            try (ParquetFileReader reader = hardwood.open(InputFile.of(file));
                    RowReader rows = reader.rowReader()) {
                while (rows.hasNext()) {
                    rows.next();
                    sink.accept(workload.readRecord(rows));
                }
            }
            return sink.digest;
        };
        BenchmarkTask recordsTask = () -> {
            RecordSink<T> sink = new RecordSink<>(workload);
            ParquetRecords.read(file, workload.getRecordClass()).forEach(sink);
            return sink.digest;
        };
        measureCase(name, "Hardwood", peer, recordsTask, repetitions);
    }

    private <T extends Record> void measureWriting(
            String name, RecordWorkload<T> workload, List<T> records, int repetitions) throws Exception {
        List<GenericRecord> avroRecords = records.stream().map(workload::toAvro).toList();
        BenchmarkTask peer = () -> writeWithAvro(workload, avroRecords, outputDirectory.resolve("avro.parquet"));
        BenchmarkTask recordsTask = () -> {
            try (RecordWriter<T> writer = RecordWriter.replace(
                    outputDirectory.resolve("records.parquet"), workload.getRecordClass(), WriterOptions.DEFAULTS)) {
                records.forEach(writer::write);
                return new double[] {(double) writer.finish()};
            }
        };
        measureCase(name, "parquet-avro", peer, recordsTask, repetitions);
    }

    private static double[] writeWithAvro(RecordWorkload<?> workload, List<GenericRecord> records, Path file)
            throws IOException {
        Map<String, String> settings =
                Map.of("parquet.compression.codec.zstd.level", "1", "parquet.avro.write-old-list-structure", "false");
        try (ParquetWriter<GenericRecord> writer = AvroParquetWriter.<GenericRecord>builder(new LocalOutputFile(file))
                .withSchema(workload.getAvroSchema())
                .withDataModel(GenericData.get())
                .withConf(new PlainParquetConfiguration(settings))
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .build()) {
            for (GenericRecord record : records) {
                writer.write(record);
            }
        }
        return new double[] {records.size()};
    }

    private void measureCase(
            String name, String peerName, BenchmarkTask peer, BenchmarkTask recordsTask, int repetitions)
            throws Exception {
        if (nameFilter.matcher(name).find()) {
            double[] millis = BenchmarkRunner.measureMedianMillis(
                    name, List.of(repeatTask(peer, repetitions), repeatTask(recordsTask, repetitions)));
            System.out.printf(
                    "%-20s %-13s %10.2f %10.2f %6.2fx%n",
                    name, peerName, millis[0] / repetitions, millis[1] / repetitions, millis[0] / millis[1]);
        }
    }

    private static BenchmarkTask repeatTask(BenchmarkTask task, int repetitions) {
        return () -> {
            for (int i = 1; i < repetitions; i++) {
                task.run();
            }
            return task.run();
        };
    }
}

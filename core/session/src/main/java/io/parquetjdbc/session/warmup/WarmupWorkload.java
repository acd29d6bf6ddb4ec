package io.parquetjdbc.session.warmup;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.storage.InMemoryDirectory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.BatchWriter;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.encoding.ValueEncoding;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes sample tables to memory, and then runs generated queries on them through the code that users' queries take. It
 * has an engine of its own, so it leaves nothing in the shared caches. Not thread-safe.
 */
public final class WarmupWorkload implements IdleWarmup.Workload {
    private static final long MEMORY_LIMIT = 64 << 20;

    /** The defaults of pyarrow and Spark. Other codecs would extract their native libraries to a file. */
    private static final WriterOptions WRITER_OPTIONS = WriterOptions.DEFAULTS
            .withCodec(Codec.SNAPPY)
            .withEncoding(ValueEncoding.DICTIONARY)
            .withRowGroupRows(60_000)
            .withPageRows(20_000);

    private final QueryGenerator generator = new QueryGenerator();
    private final InMemoryDirectory directory = new InMemoryDirectory();
    private @Nullable Session session;
    private int queryCount;

    @Override
    public long getMemoryLimit() {
        return MEMORY_LIMIT;
    }

    @Override
    public void runStep(AtomicBoolean cancelFlag) {
        if (session == null) {
            session = new Session(
                    new Catalog(_ -> directory, List.of(), /* binaryAsText= */ false, ZoneOffset.UTC),
                    ZoneOffset.UTC,
                    ExecutionConfig.of(EngineContext.createWithoutWorkers(2, MEMORY_LIMIT)),
                    /* writable= */ false);
        }
        try (QueryContext context = session.createContext(new CancellationToken(null, cancelFlag))) {
            List<String> tables = generator.getAlternatives("table");
            if (directory.getFileCount() < tables.size()) {
                String[] nameAndQuery = tables.get(directory.getFileCount()).split(": ", 2);
                writeTable(nameAndQuery[0], startQuery(session, nameAndQuery[1], context), context);
            } else {
                List<String> templates = generator.getAlternatives("query");
                QueryResult result = startQuery(session, templates.get(queryCount++ % templates.size()), context);
                try (BatchStream rows = result.rows()) {
                    readBatches(rows, _ -> {});
                }
            }
        } catch (ParquetException e) {
            if (!cancelFlag.get()) {
                throw e;
            }
        }
    }

    private QueryResult startQuery(Session activeSession, String template, QueryContext context) {
        return activeSession.executeQuery(generator.expandTemplate(template), List.of(), 0, context);
    }

    private void writeTable(String name, QueryResult result, QueryContext context) {
        // Most writers declare every column optional.
        List<Field> columns = result.columns().stream()
                .map(column -> new Field(column.field().name(), column.field().type(), true))
                .toList();
        try (BatchStream rows = result.rows();
                NewFile file = directory.createFile(List.of(name + ".parquet"), context);
                BatchWriter writer = new BatchWriter(file, columns, WRITER_OPTIONS, context)) {
            readBatches(rows, writer::write);
            writer.finish();
            file.seal();
            file.publish(/* replace= */ false);
        }
    }

    private static void readBatches(BatchStream rows, Consumer<Batch> consumer) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            consumer.accept(batch);
        }
    }

    @Override
    public void releaseCaches() {
        if (session != null) {
            session.executionConfig().engine().close();
            session = null;
        }
    }
}

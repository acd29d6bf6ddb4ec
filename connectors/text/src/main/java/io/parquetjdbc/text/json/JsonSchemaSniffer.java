package io.parquetjdbc.text.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.JsonSyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Infers the layouts and the columns of a table from the first records of each file. */
final class JsonSchemaSniffer {
    /** The name of the only column, if records are not objects. */
    private static final String VALUE_COLUMN = "json";

    private static final long DEFAULT_RECORD_COUNT = 20_480;
    private static final long MIN_RECORDS_PER_FILE = 100;
    /** The size up to which the default sample is the whole table. */
    private static final long MAX_WHOLE_SAMPLE_BYTES = 16 << 20;
    /** The size at which the default sample ends early. */
    private static final long MAX_SAMPLE_BYTES = 128 << 20;

    private static final long READ_AHEAD_BYTES = 2 << 20;

    private final List<TextFile> files;
    private final JsonReadOptions options;
    private final QueryContext context;
    private final JsonSample sample;
    private final JsonTypeSniffer root;
    private final List<JsonLayout> layouts = new ArrayList<>();
    private final long maxRecordsPerFile;
    private final long maxBytesPerFile;
    private long sampledRecordCount;
    private long sampledBytes;
    private @Nullable SampledKeys firstKeys;

    private record SampledKeys(TextFile file, Set<String> keys) {
        @Override
        public String toString() {
            return file.path() + " (" + TextFile.quoteValue(String.join(", ", keys)) + ")";
        }
    }

    private JsonSchemaSniffer(List<TextFile> files, JsonReadOptions options, JsonSample sample, QueryContext context) {
        this.files = files;
        this.options = options;
        this.sample = sample;
        this.context = context;
        root = new JsonTypeSniffer(sample, "", "", 0);
        Long requestedCount = options.sampleRecordCount();
        long textBytes = JsonTable.estimateTextBytes(files, options);
        long defaultCount = textBytes <= MAX_WHOLE_SAMPLE_BYTES ? Long.MAX_VALUE : DEFAULT_RECORD_COUNT;
        long count = options.columns().isEmpty() ? Objects.requireNonNullElse(requestedCount, defaultCount) : 1;
        int fileCount = Math.max(1, files.size());
        maxRecordsPerFile = Math.max(count / fileCount, Math.min(count, MIN_RECORDS_PER_FILE));
        maxBytesPerFile = requestedCount == null
                ? Math.max(MAX_WHOLE_SAMPLE_BYTES, MAX_SAMPLE_BYTES / fileCount)
                : Long.MAX_VALUE;
    }

    static JsonTableSchema inferSchema(List<TextFile> files, JsonReadOptions options, QueryContext context) {
        try (JsonSample sample = new JsonSample(options, context)) {
            return new JsonSchemaSniffer(files, options, sample, context).sampleFiles();
        }
    }

    private JsonTableSchema sampleFiles() {
        // The values of a map are sampled together, so the sample is read again when objects turn out to be maps.
        do {
            layouts.clear();
            firstKeys = null;
            for (int i = 0; i < files.size(); i++) {
                // Each file is prefetched once, before the files that precede it are sampled.
                int prefetchEnd = Math.min(files.size(), i + 1 + TextFile.PREFETCH_FILE_COUNT);
                files.subList(Math.min(prefetchEnd, i == 0 ? 1 : i + TextFile.PREFETCH_FILE_COUNT), prefetchEnd)
                        .forEach(next -> next.prefetchStart(context));
                sampleFile(files.get(i));
            }
        } while (root.convertObjectsToMaps());
        long averageRecordBytes = Math.max(1, sampledBytes / Math.max(1, sampledRecordCount));
        boolean hasObjectRecords = hasObjectRecords();
        JsonField row = JsonField.createStruct(
                "", resolveColumns(hasObjectRecords), options.columns().isEmpty());
        return new JsonTableSchema(List.copyOf(layouts), row, hasObjectRecords, averageRecordBytes);
    }

    private void sampleFile(TextFile file) {
        JsonRecordReader.Range range = new JsonRecordReader.Range(
                file,
                new LineCounter(file.storedFile(), context),
                0,
                file.storedFile().size(),
                maxRecordsPerFile > MIN_RECORDS_PER_FILE ? READ_AHEAD_BYTES : 0);
        try (JsonRecordReader records = new JsonRecordReader(range, options.layout(), options, context)) {
            sample.startFile(file, records);
            long count = 0;
            while (count < maxRecordsPerFile && records.getOffset() < maxBytesPerFile && records.findRecord()) {
                count += sampleRecord(records) ? 1 : 0;
            }
            sampledRecordCount += count;
            sampledBytes += records.getOffset();
            layouts.add(records.getLayout());
        }
        checkRelated(new SampledKeys(file, root.getKeysOfCurrentFile()));
    }

    /** Returns false if the record is malformed and {@code ignore_errors} is set. */
    private boolean sampleRecord(JsonRecordReader records) {
        try {
            if (options.ignoresErrors()) {
                records.getParser().skipValue(records.startRecord());
                records.finishRecord();
            }
            JsonToken token = records.startRecord();
            root.addValue(records.getParser(), token);
            records.finishRecord();
            return true;
        } catch (JsonSyntaxException e) {
            if (options.ignoresErrors()) {
                return false;
            }
            throw JsonErrors.createSyntaxError(e, records);
        }
    }

    private void checkRelated(SampledKeys current) {
        if (current.keys().isEmpty() || options.mergesAnyFiles()) {
            return;
        }
        SampledKeys first = Objects.requireNonNullElse(firstKeys, current);
        firstKeys = first;
        long sharedCount =
                current.keys().stream().filter(first.keys()::contains).count();
        if (2 * sharedCount < Math.min(first.keys().size(), current.keys().size())) {
            throw new ParquetException(
                    ErrorCode.TYPE_MISMATCH,
                    "The files " + first + " and " + current
                            + " are not one table. Narrow the pattern, or set union_by_name = true");
        }
    }

    private boolean hasObjectRecords() {
        if (options.hasObjectRecords() != null) {
            return options.hasObjectRecords();
        }
        return options.columns().isEmpty() ? root.hasKeys() : options.columns().size() > 1 || root.mayBeObject();
    }

    private List<JsonField> resolveColumns(boolean hasObjectRecords) {
        if (!options.columns().isEmpty()) {
            return options.columns().stream()
                    .map(column -> JsonField.createDeclared(column.name(), column.type()))
                    .toList();
        } else if (hasObjectRecords && !root.hasKeys()) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option records is true, but no sampled record is an object with keys. Set columns");
        }
        List<String> keys = hasObjectRecords ? root.getKeys() : List.of(VALUE_COLUMN);
        List<@Nullable DataType> declaredTypes = new ArrayList<>(Collections.nCopies(keys.size(), null));
        for (Field declared : options.types()) {
            List<String> matches = IdentifierMatcher.findMatches(keys, Function.identity(), declared.name());
            if (matches.isEmpty()) {
                throw new ParquetException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The option types names " + declared.name() + ", but the columns are "
                                + String.join(", ", keys));
            }
            declaredTypes.set(keys.indexOf(matches.getFirst()), declared.type());
        }
        List<JsonField> columns = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            DataType declaredType = declaredTypes.get(i);
            String key = keys.get(i);
            columns.add(
                    declaredType != null
                            ? JsonField.createDeclared(key, declaredType)
                            : (hasObjectRecords ? root.getChild(key) : root).resolveField(key));
        }
        return columns;
    }
}

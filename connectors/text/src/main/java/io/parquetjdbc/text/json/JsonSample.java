package io.parquetjdbc.text.json;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TemporalFormatSniffer;
import io.parquetjdbc.text.common.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that the type sniffers of one table share: options, memory, and the position in the sample. */
final class JsonSample implements AutoCloseable {
    private static final int MAX_PATH_COUNT = 100_000;
    private static final long BYTES_PER_PATH = 768;

    private final JsonReadOptions options;
    private final List<TemporalFormat> temporalFormats;
    private final MemoryReservation memory;
    private final CharacterBuffer text = new CharacterBuffer();
    private final List<JsonStringSniffer> stringSniffers = new ArrayList<>();
    private @Nullable List<TemporalFormat> provenFormats;
    private @Nullable TextFile file;
    private @Nullable JsonRecordReader records;
    private int fileNumber;
    private int pathCount;

    JsonSample(JsonReadOptions options, QueryContext context) {
        this.options = options;
        temporalFormats = options.createTemporalFormats();
        memory = context.reserve("infer the types of JSON files");
    }

    JsonReadOptions getOptions() {
        return options;
    }

    void startFile(TextFile nextFile, JsonRecordReader nextRecords) {
        file = nextFile;
        records = nextRecords;
        fileNumber++;
    }

    /** Returns a number that differs for each reading of a file. */
    int getFileNumber() {
        return fileNumber;
    }

    private TemporalFormatSniffer.Location getLocation() {
        return new TemporalFormatSniffer.Location(
                requireNonNull(file), requireNonNull(records).getLineNumber());
    }

    /** Accounts for the sniffer of a new {@code path}. */
    void addPath(String path) {
        if (++pathCount > MAX_PATH_COUNT) {
            throw createLimitError(MAX_PATH_COUNT, "nested fields");
        }
        memory.add(BYTES_PER_PATH + 3L * path.length());
    }

    ParquetException createLimitError(int limit, String unit) {
        return requireNonNull(records)
                .createError(
                        ErrorCode.LIMIT_EXCEEDED,
                        String.format(
                                Locale.ROOT,
                                "there are more than the limit of %,d %s. Set columns, maximum_depth or records = false",
                                limit,
                                unit));
    }

    JsonStringSniffer createStringSniffer() {
        stringSniffers.add(
                new JsonStringSniffer(new TemporalFormatSniffer(temporalFormats, false, this::getLocation), text));
        return stringSniffers.getLast();
    }

    /** Returns the date formats that the values at some path prove. The sample must be complete. */
    List<TemporalFormat> getProvenFormats() {
        if (provenFormats == null) {
            provenFormats = stringSniffers.stream()
                    .flatMap(sniffer -> Stream.ofNullable(sniffer.findProvenFormat()))
                    .distinct()
                    .toList();
        }
        return provenFormats;
    }

    @Override
    public void close() {
        memory.close();
    }
}

package io.parquetjdbc.text.json;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.expression.json.JsonMapping;
import io.parquetjdbc.expression.json.JsonMapping.ScalarConverter;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.text.common.DateFieldOrder;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TemporalParser;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the scalars of a file by their text. Unlike a cast, it rounds no number and drops no part of a time to fit a type. */
record JsonScalarConverters(JsonReadOptions options, ZoneId zone, MemoryReservation memory) {
    /** Creates the converter to a declared type. */
    ScalarConverter createConverter(JsonMapping mapping) {
        return createConverter(mapping, null);
    }

    /** @param inferredFormat null to try the formats of the options, and then those that are unambiguous */
    ScalarConverter createConverter(JsonMapping mapping, @Nullable TemporalFormat inferredFormat) {
        DataType type = mapping.type();
        if (!type.isDateOrTimestamp() && type.kind() != Kind.TIME) {
            return (parser, vector) -> tryAppendCastValue(parser.getTextAsString(), type, vector);
        }
        List<TemporalFormat> formats = inferredFormat != null
                ? List.of(inferredFormat)
                : options.createTemporalFormats().stream()
                        .filter(format -> !(format instanceof DateFieldOrder) || format == DateFieldOrder.EITHER)
                        .toList();
        return new TemporalConverter(
                formats.stream()
                        .map(format -> new TemporalParser(type, format, zone))
                        .toArray(TemporalParser[]::new),
                memory);
    }

    private boolean tryAppendCastValue(String text, DataType type, FlatVector vector) {
        Object value;
        try {
            if (type.isExactNumber()
                    && ((BigDecimal) ValueParser.parse(text, type))
                                    .stripTrailingZeros()
                                    .scale()
                            > type.scale()) {
                return false;
            }
            value = type.kind() == Kind.VARBINARY
                    ? Base64.getDecoder().decode(text)
                    : ValueCasts.convert(text, DataType.VARCHAR, type, zone);
        } catch (ParquetException | DateTimeException | IllegalArgumentException _) {
            return false;
        }
        Values.append(type, vector, value);
        return true;
    }

    private static final class TemporalConverter implements ScalarConverter {
        private static final int CACHE_CHECK_INTERVAL = 512;

        private final TemporalParser[] parsers;
        private final MemoryReservation memory;
        private final CharacterBuffer text = new CharacterBuffer();
        private long cacheBytes;

        TemporalConverter(TemporalParser[] parsers, MemoryReservation memory) {
            this.parsers = parsers;
            this.memory = memory;
        }

        @Override
        public boolean tryAppend(Utf8JsonParser parser, FlatVector vector) {
            if (!text.tryLoad(parser)) {
                return false;
            }
            int row = vector.extend(1);
            for (TemporalParser temporalParser : parsers) {
                if (temporalParser.trySet((LongVector) vector, row, text.getChars(), 0, text.getLength())) {
                    if (row % CACHE_CHECK_INTERVAL == 0) {
                        reserveCaches();
                    }
                    return true;
                }
            }
            vector.truncate(row);
            return false;
        }

        private void reserveCaches() {
            long totalBytes = Stream.of(parsers)
                    .mapToLong(TemporalParser::getRetainedBytes)
                    .sum();
            memory.add(totalBytes - cacheBytes);
            cacheBytes = totalBytes;
        }
    }
}

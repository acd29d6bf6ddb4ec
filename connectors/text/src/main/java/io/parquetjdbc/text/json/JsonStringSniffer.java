package io.parquetjdbc.text.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonNumbers;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TemporalFormatCandidate;
import io.parquetjdbc.text.common.TemporalFormatSniffer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Utf8JsonParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds whether the sampled strings at one path are dates, times or non-finite numbers. */
final class JsonStringSniffer {
    private final CharacterBuffer text;
    /** Null once a string is not a date or time. */
    private @Nullable TemporalFormatSniffer temporalFormats;

    private boolean hasOnlyNonFiniteNumbers = true;

    JsonStringSniffer(TemporalFormatSniffer temporalFormats, CharacterBuffer text) {
        this.temporalFormats = temporalFormats;
        this.text = text;
    }

    /** Adds the string that {@code parser} has just read. */
    void addString(Utf8JsonParser parser) {
        if (temporalFormats == null && !hasOnlyNonFiniteNumbers) {
            return;
        }
        parser.loadScalar(JsonToken.VALUE_STRING);
        hasOnlyNonFiniteNumbers = hasOnlyNonFiniteNumbers && JsonNumbers.isNotFinite(parser);
        if (temporalFormats != null
                && !(text.tryLoad(parser) && temporalFormats.addValue(text.getChars(), 0, text.getLength()))) {
            temporalFormats = null;
        }
    }

    boolean hasOnlyNonFiniteNumbers() {
        return hasOnlyNonFiniteNumbers;
    }

    @Nullable
    TemporalFormat findProvenFormat() {
        return temporalFormats == null ? null : temporalFormats.findProvenFormat();
    }

    /** Throws if the format of dates is ambiguous, given the {@code provenFormats} of all paths. */
    JsonField resolveField(String key, String path, List<TemporalFormat> provenFormats) {
        TemporalFormatCandidate candidate = temporalFormats == null
                ? null
                : temporalFormats.selectCandidate(provenFormats, path.isEmpty() ? key : path, "dateformat = 'iso'");
        return candidate == null
                ? JsonField.createInferred(key, DataType.VARCHAR, List.of())
                : new JsonField(key, candidate.inferType(), true, List.of(), candidate.getFormat());
    }
}

package io.parquetjdbc.text.json;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.json.JsonMapping;
import io.parquetjdbc.expression.json.JsonMismatchException;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Kind;

/** Describes the records that cannot be read, and the options that would read them. */
final class JsonErrors {
    private static final String SKIP_HINT = "To skip such records, set ignore_errors = true";

    private JsonErrors() {}

    static String describeSyntaxError(JsonSyntaxException failure) {
        return (failure.isTooDeep() ? "the record has " : "invalid JSON: ") + failure.getReason();
    }

    static ParquetException createSyntaxError(JsonSyntaxException failure, JsonRecordReader records) {
        String hint = SKIP_HINT;
        if (failure.getReason().contains("UTF-8")) {
            hint = "Specify the file's encoding, such as encoding = 'windows-1252'";
        } else if (records.getLayout() == JsonLayout.LINES
                && failure.getReason().contains("end-of-input")) {
            hint = "If records span several lines, set format = 'unstructured'. " + SKIP_HINT;
        }
        return records.createError(
                failure.isTooDeep() ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.CORRUPT_FILE,
                records.getParserLineNumber(),
                describeSyntaxError(failure) + ", in "
                        + TextFile.quoteValue(
                                records.getRecordText().lines().findFirst().orElse("")) + ". " + hint);
    }

    static String describeMismatch(JsonMismatchException failure) {
        JsonMapping mapping = failure.getMapping();
        String owner = mapping.path().isEmpty() ? "the record" : "the column " + mapping.path();
        return switch (failure.getReason()) {
            case DUPLICATE_KEY -> owner + " has the key " + TextFile.quoteValue(failure.getText()) + " twice";
            case UNKNOWN_KEY ->
                owner + " has the key " + TextFile.quoteValue(failure.getText()) + ", which the sampled records lack";
            case INVALID_VALUE ->
                mapping.path().isEmpty()
                        ? "the record " + failure.getText() + " is not an object"
                        : "the value " + failure.getText() + " does not fit " + owner + ", which is " + mapping.type()
                                + (mapping.mode() == JsonMapping.Mode.INFERRED ? " by the sampled records" : "");
        };
    }

    static ParquetException createMismatchError(JsonMismatchException failure, JsonRecordReader records) {
        return records.createError(
                ErrorCode.INVALID_CAST,
                records.getParserLineNumber(),
                describeMismatch(failure) + ". " + findRemedy(failure) + ". " + SKIP_HINT);
    }

    private static String findRemedy(JsonMismatchException failure) {
        JsonMapping mapping = failure.getMapping();
        DataType type = mapping.type();
        if (failure.getReason() == JsonMismatchException.Reason.UNKNOWN_KEY) {
            return "Set sample_size = -1 to infer the columns from all records, or select them with columns";
        } else if (mapping.path().isEmpty()) {
            return "Set records = false, columns = {'json': 'JSON'} to read each record as JSON";
        } else if (failure.getReason() == JsonMismatchException.Reason.DUPLICATE_KEY) {
            return "Give the column the type JSON, with types or columns";
        } else if (mapping.mode() == JsonMapping.Mode.INFERRED) {
            return "Set sample_size = -1 to infer the type from all records, or give it with types";
        }
        String formatOption = type.kind() == Kind.DATE ? "dateformat" : "timestampformat";
        return "Give it another type, such as JSON" + (type.isDateOrTimestamp() ? ", or set " + formatOption : "");
    }
}

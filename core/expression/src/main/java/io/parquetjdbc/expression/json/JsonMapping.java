package io.parquetjdbc.expression.json;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.FlatVector;
import java.util.List;
import java.util.function.Function;

/**
 * How the JSON values at one path become values of a SQL type.
 *
 * @param key the key that selects a struct's field
 * @param path the name in error messages, such as {@code items[].price}
 * @param children one for each child of {@code type}
 * @param skippedKeys the keys that an object may have besides those of {@code children}, in {@link Mode#INFERRED}
 * @param converterFactory creates the converter of one reader, for a flat type
 */
public record JsonMapping(
        String key,
        String path,
        DataType type,
        Mode mode,
        List<JsonMapping> children,
        List<String> skippedKeys,
        Function<JsonMapping, ScalarConverter> converterFactory) {

    /** The treatment of values that differ from the type. */
    public enum Mode {
        /** Keys match in any letter case, other keys are skipped, and the first of two equal keys is used. */
        CAST,
        /** Like {@link #CAST}, but a value that cannot be converted is NULL. */
        TRY_CAST,
        /** Like {@link #CAST}, but a duplicate key is an error. */
        DECLARED,
        /** The type comes from a sample, so an unknown key or a value of another JSON type is an error. */
        INFERRED
    }

    /** Converts the scalars for which a reader has no fast path. It is used by one thread. */
    public interface ScalarConverter {
        /** Appends the current text of {@code parser} to {@code vector}, or returns false and appends nothing. */
        boolean tryAppend(Utf8JsonParser parser, FlatVector vector);
    }

    /** Creates the mapping to {@code type}, whose field names are the keys. */
    public static JsonMapping of(
            String key,
            String path,
            DataType type,
            Mode mode,
            Function<JsonMapping, ScalarConverter> converterFactory) {
        List<JsonMapping> children = type.children().stream()
                .map(child -> of(
                        child.name(),
                        getChildPath(path, type.kind(), child.name()),
                        child.type(),
                        mode,
                        converterFactory))
                .toList();
        return new JsonMapping(key, path, type, mode, children, List.of(), converterFactory);
    }

    /** Returns the path of the child {@code name} of the nested value at {@code path}, which is empty for a document. */
    public static String getChildPath(String path, Kind kind, String name) {
        if (kind != Kind.STRUCT) {
            return path + "[]";
        }
        return path.isEmpty() ? name : path + "." + name;
    }
}

package io.parquetjdbc.text.common;

import io.parquetjdbc.type.Field;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column that has one value for all rows of a file, such as a partition value or the file's name. */
public record ConstantColumn(Field field, Function<TextFile, @Nullable Object> valueExtractor) {}

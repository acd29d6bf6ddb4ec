package io.parquetjdbc.expression.function;

import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter value whose SQL type depends on the type that it is compared with or assigned to. Its elements are the
 * objects that {@link Literals#of} accepts.
 */
public sealed interface ParameterValue {
    /** A {@code java.sql.Timestamp}, which is both an instant and wall-clock fields. */
    record TimestampParameter(LocalDateTime wallClock, Instant instant) implements ParameterValue {}

    /** A Java collection or array, whose elements may differ in type. */
    record ListParameter(List<@Nullable Object> elements) implements ParameterValue {}

    /** A Java map, which becomes a MAP, or a STRUCT whose field names are its keys. */
    record MapParameter(List<@Nullable Object> keys, List<@Nullable Object> values) implements ParameterValue {}

    /** The components of a Java record, which become the fields of a STRUCT by name. */
    record RecordParameter(List<String> names, List<@Nullable Object> values) implements ParameterValue {}

    /** The fields of a struct, by position. */
    record StructParameter(List<@Nullable Object> fields) implements ParameterValue {}
}

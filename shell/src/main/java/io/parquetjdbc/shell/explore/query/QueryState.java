package io.parquetjdbc.shell.explore.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a query in a {@link QueryCache}. */
public sealed interface QueryState {
    record Running() implements QueryState {}

    record Succeeded(List<Row> rows) implements QueryState {}

    record Failed(String message, @Nullable String sqlState) implements QueryState {}
}

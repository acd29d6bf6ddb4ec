package io.parquetjdbc.session;

import java.util.List;

/** The result of a statement or a script. */
public sealed interface StatementResult permits QueryResult, StatementResult.UpdateCount, StatementResult.ScriptResult {
    /** The number of rows written. */
    record UpdateCount(long rowCount) implements StatementResult {}

    /** The results of a script's statements, in order. There is at least one. */
    record ScriptResult(List<StatementResult> results) implements StatementResult {}

    /** Releases the rows of a result that will not be read. */
    default void close() {
        switch (this) {
            case QueryResult query -> query.rows().close();
            case ScriptResult script -> script.results().forEach(StatementResult::close);
            case UpdateCount _ -> {}
        }
    }
}

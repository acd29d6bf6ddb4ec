package io.parquetjdbc.shell.explore.query;

import org.jspecify.annotations.Nullable;

/** Ends the computation of a screen or an item that needs a query which is still running or has failed. */
public final class ResultUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** {@code failureMessage} is null if the query is still running. */
    ResultUnavailableException(@Nullable String failureMessage) {
        super(failureMessage, null, false, false);
    }
}

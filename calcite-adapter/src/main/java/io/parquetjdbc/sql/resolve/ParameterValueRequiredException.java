package io.parquetjdbc.sql.resolve;

/** Ends the description of a statement whose tables depend on the value of a parameter, as in {@code read_csv(?)}. */
public final class ParameterValueRequiredException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ParameterValueRequiredException() {
        super("The tables of the statement depend on a parameter");
    }
}

package io.parquetjdbc.sql.plan;

/** Thrown while a statement is described, if only an execution can determine its columns. It is not an error. */
public final class UnknownColumnsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int parameterCount;

    UnknownColumnsException(int parameterCount) {
        super(null, null, false, false);
        this.parameterCount = parameterCount;
    }

    public int getParameterCount() {
        return parameterCount;
    }
}

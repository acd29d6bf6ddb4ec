package io.parquetjdbc.error;

/** The cause of a failure, with its SQLState. */
public enum ErrorCode {
    /** The SQL text cannot be parsed or is semantically invalid. */
    SYNTAX("42601"),
    UNKNOWN_TABLE("42P01"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_FUNCTION("42883"),
    /** A setting, a schema or a macro does not exist. */
    UNKNOWN_OBJECT("42704"),
    DUPLICATE_NAME("42P07"),
    TYPE_MISMATCH("42804"),
    /**
     * Valid input that is not supported. The SQLState is not 0A000, because connection pools evict a connection on
     * 0A000.
     */
    UNSUPPORTED("42000"),
    ACCESS_DENIED("42501"),
    READ_ONLY("25006"),
    WRONG_STATE("55000"),
    /** Other objects depend on the one that a statement would drop or change. */
    DEPENDENT_OBJECTS("2BP01"),
    NOT_NULL("23502"),
    UNIQUE_VIOLATION("23505"),
    CHECK_VIOLATION("23514"),
    OVERFLOW("22003"),
    DIVISION_BY_ZERO("22012"),
    INVALID_CAST("22018"),
    INVALID_ARGUMENT("22023"),
    /** A scalar subquery returned more than one row. */
    TOO_MANY_ROWS("21000"),
    DISK_FULL("53100"),
    OUT_OF_MEMORY("53200"),
    LIMIT_EXCEEDED("54000"),
    CANCELLED("57014"),
    TIMED_OUT("HYT00"),
    IO("58030"),
    FILE_NOT_FOUND("58P01"),
    FILE_EXISTS("58P02"),
    /** A file was replaced or rewritten after it was listed; running the statement again may succeed. */
    FILE_CHANGED("40001"),
    /** The store failed at the commit point, and the outcome of the commit could not be determined. */
    COMMIT_UNKNOWN("40003"),
    CORRUPT_FILE("XX001"),
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }

    /** Returns whether the statement was cancelled or timed out, which implies no error in its files. */
    public boolean isStop() {
        return this == CANCELLED || this == TIMED_OUT;
    }
}

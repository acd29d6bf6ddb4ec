package io.parquetjdbc.sql.plan;

/** Stops {@link DirectRelConverter} at a construct that it does not convert, or at an error that Calcite reports. */
final class ValidatorRequiredException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ValidatorRequiredException() {
        super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
}

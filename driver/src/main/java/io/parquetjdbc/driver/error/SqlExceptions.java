package io.parquetjdbc.driver.error;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates SQLExceptions of the subclass that corresponds to their SQLState. */
public final class SqlExceptions {
    private SqlExceptions() {}

    public interface SqlCallable<T> {
        @Nullable
        T run() throws SQLException, IOException;
    }

    /** Runs {@code action} and returns its non-null result. Translates failures to {@link SQLException}. */
    public static <T> T translateExceptions(SqlCallable<T> action) throws SQLException {
        return requireNonNull(translateExceptionsNullable(action));
    }

    /** Runs {@code action}, and translates failures to {@link SQLException}. */
    public static void run(Runnable action) throws SQLException {
        translateExceptionsNullable(() -> {
            action.run();
            return null;
        });
    }

    public static <T> @Nullable T translateExceptionsNullable(SqlCallable<T> action) throws SQLException {
        try {
            return action.run();
        } catch (ParquetException e) {
            throw of(e.code().sqlState(), requireNonNull(e.getMessage()), e);
        } catch (IOException e) {
            throw of(ErrorCode.IO.sqlState(), e.toString(), e);
        } catch (StackOverflowError e) {
            throw of(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply");
        } catch (OutOfMemoryError e) {
            throw of(ErrorCode.OUT_OF_MEMORY.sqlState(), "The JVM's heap has insufficient memory for this query", e);
        } catch (RuntimeException | AssertionError | LinkageError e) {
            throw of(ErrorCode.INTERNAL.sqlState(), "Internal error: " + e, e);
        }
    }

    public static SQLException of(ErrorCode code, String message) {
        return of(code.sqlState(), message, null);
    }

    private static SQLException of(String sqlState, String message, @Nullable Throwable cause) {
        if (sqlState.startsWith("22")) {
            return new SQLDataException(message, sqlState, cause);
        } else if (sqlState.startsWith("23")) {
            return new SQLIntegrityConstraintViolationException(message, sqlState, cause);
        } else if (sqlState.startsWith("42")) {
            return new SQLSyntaxErrorException(message, sqlState, cause);
        }
        return sqlState.equals(ErrorCode.TIMED_OUT.sqlState())
                ? new SQLTimeoutException(message, sqlState, cause)
                : new SQLException(message, sqlState, cause);
    }

    /** The inverse of {@link #translateExceptions}, for the APIs outside JDBC. */
    public static ParquetException toParquetException(SQLException failure) {
        if (failure.getCause() instanceof ParquetException cause) {
            return cause;
        }
        ErrorCode code = Stream.of(ErrorCode.values())
                .filter(candidate -> candidate.sqlState().equals(failure.getSQLState()))
                .findFirst()
                .orElse(ErrorCode.INTERNAL);
        return new ParquetException(code, requireNonNull(failure.getMessage()), failure);
    }

    public static SQLException createConnectError(SQLException cause) {
        return new SQLNonTransientConnectionException(
                "Cannot connect: " + cause.getMessage(), "08001", cause.getCause());
    }

    public static SQLException createConnectionClosedError() {
        return new SQLNonTransientConnectionException("The connection is closed", "08003");
    }

    /** Creates the error for a call that the object's current state does not allow. */
    public static SQLException createWrongStateError(String message) {
        return of(ErrorCode.WRONG_STATE, message);
    }

    /** Throws if the argument that {@code name} describes is negative. */
    public static void checkNotNegative(String name, long value) throws SQLException {
        if (value < 0) {
            throw of(ErrorCode.INVALID_ARGUMENT, "The " + name + " cannot be negative: " + value);
        }
    }

    public static void checkFetchDirection(int direction) throws SQLException {
        if (direction < ResultSet.FETCH_FORWARD || direction > ResultSet.FETCH_UNKNOWN) {
            throw of(ErrorCode.INVALID_ARGUMENT, "The value " + direction + " is not a fetch direction");
        }
    }

    public static SQLException createInvalidIndexError(String itemName, int index, int count) {
        return new SQLException(
                "There is no " + itemName + " " + index + (count == 0 ? "" : "; valid indexes are 1 to " + count),
                "07009");
    }

    /** Creates the error for an unsupported JDBC feature. It must not be used for unsupported SQL. */
    public static SQLFeatureNotSupportedException createUnsupportedError(String feature) {
        return new SQLFeatureNotSupportedException(feature + " is not supported", "0A000");
    }

    /** Like {@link #createUnsupportedError(String)}, with a sentence that names the alternative. */
    public static SQLFeatureNotSupportedException createUnsupportedError(String feature, String remedy) {
        return new SQLFeatureNotSupportedException(feature + " is not supported. " + remedy, "0A000");
    }

    /** Implements {@link Wrapper#unwrap} for an object that wraps nothing. */
    public static <T> T unwrap(Object wrapper, Class<T> type) throws SQLException {
        if (!type.isInstance(wrapper)) {
            throw of(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot unwrap " + wrapper.getClass().getSimpleName() + " to " + type.getName());
        }
        return type.cast(wrapper);
    }

    /** Creates the error for a failed batch. {@code updateCounts} are those of the statements that succeeded. */
    public static BatchUpdateException createBatchError(SQLException cause, long[] updateCounts) {
        return new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, updateCounts, cause);
    }
}

package io.parquetjdbc.delta;

import com.google.common.base.Throwables;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Creates the errors of a Delta table, and translates the exceptions of Delta Kernel. */
final class DeltaErrors {
    private DeltaErrors() {}

    /** Returns the error for a table whose log or deletion vectors are invalid. */
    static ParquetException createCorruptTableError(TableRoot tableRoot, String problem) {
        return ParquetException.whileReading(formatSubject(tableRoot), ParquetException.corrupt(problem));
    }

    private static String formatSubject(TableRoot tableRoot) {
        return "the Delta table " + tableRoot.getLocation();
    }

    /** Runs {@code action}, unwrapping the driver's exceptions from Kernel's, and replacing {@link DeltaKernelEngine#ROOT} with the table's location in Kernel's messages. */
    static <T> T translateErrors(TableRoot tableRoot, Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            String subject = formatSubject(tableRoot);
            for (Throwable cause : Throwables.getCausalChain(e)) {
                if (cause instanceof ParquetException parquetException) {
                    throw ParquetException.whileReading(subject, parquetException);
                }
            }
            String message = String.valueOf(Throwables.getRootCause(e).getMessage())
                    .replace(DeltaKernelEngine.ROOT, tableRoot.getLocation());
            if (message.contains("maxCatalogVersion")) {
                throw ParquetException.unsupported("Cannot read " + subject
                        + ": it is catalog-managed (the feature catalogManaged), which is not supported."
                        + " Only its catalog knows the latest commits");
            }
            boolean isUnsupported = message.toLowerCase(Locale.ROOT).contains("support") || message.contains("catalog");
            throw new ParquetException(
                    isUnsupported ? ErrorCode.UNSUPPORTED : ErrorCode.CORRUPT_FILE,
                    "Cannot read " + subject + ": " + message,
                    e);
        }
    }
}

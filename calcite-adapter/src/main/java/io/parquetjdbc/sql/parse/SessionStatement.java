package io.parquetjdbc.sql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes the state of a connection, and no file. */
public sealed interface SessionStatement extends ParsedStatement {
    default int getParameterCount() {
        return 0;
    }

    /**
     * SET with constants, or RESET.
     *
     * @param values the comma-separated values; empty to restore the connection's initial value
     * @param isLocal whether the value lasts until the end of the transaction
     */
    record SetSetting(String name, List<String> values, boolean isLocal) implements SessionStatement {}

    /** SET with an expression, which is the only column of {@code value}. */
    record ComputeSetting(String name, Select value, boolean isLocal) implements SessionStatement {
        @Override
        public int getParameterCount() {
            return value.parameterCount();
        }
    }

    record ResetAllSettings() implements SessionStatement {}

    /** SET VARIABLE or, if {@code value} is null, RESET VARIABLE. */
    record SetVariable(String name, @Nullable Select value) implements SessionStatement {
        @Override
        public int getParameterCount() {
            return value == null ? 0 : value.parameterCount();
        }
    }

    record CreateMacro(Macro macro, WriteStatement.CreateMode mode) implements SessionStatement {}

    /** DROP MACRO or DEALLOCATE. */
    record DropMacro(String name, boolean ifExists) implements SessionStatement {}

    /** A maintenance statement with nothing to do here, or INSTALL or LOAD of a feature that is built in. */
    record NoOperation() implements SessionStatement {}

    record UseSchema(String name) implements SessionStatement {}

    /**
     * The modes of BEGIN and SET TRANSACTION.
     *
     * @param isReadOnly null if the statement specifies no access mode
     * @param isolationLevel in upper case; empty if the statement specifies none
     */
    record TransactionModes(@Nullable Boolean isReadOnly, String isolationLevel) {}

    record Begin(TransactionModes modes) implements SessionStatement {}

    /** SET TRANSACTION or, if {@code isSessionDefault}, SET SESSION CHARACTERISTICS AS TRANSACTION. */
    record SetTransaction(TransactionModes modes, boolean isSessionDefault) implements SessionStatement {}

    /** COMMIT or ROLLBACK. */
    record EndTransaction(boolean isCommit) implements SessionStatement {}
}

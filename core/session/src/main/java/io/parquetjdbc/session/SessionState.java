package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.session.write.Transaction;
import io.parquetjdbc.sql.parse.Macro;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The mutable state that all statements of a connection share. Thread-safe. */
public final class SessionState {
    private final SessionSettings initialSettings;
    private final ViewRegistry views = new ViewRegistry();
    private final Transaction transaction;
    private final TransactionControl transactionControl;
    private volatile SessionSettings settings;

    /** Null until a macro is defined. */
    private volatile @Nullable MacroSet macros;

    /** These are created on first use, so that a connection that only queries files does not load their classes. */
    private volatile @Nullable TemporaryTables temporaryTables;

    private @Nullable VariableRegistry variables;

    SessionState(SessionSettings initialSettings, boolean writable) {
        this.initialSettings = initialSettings;
        this.settings = initialSettings;
        this.transaction = new Transaction(writable, initialSettings.executionConfig());
        this.transactionControl = new TransactionControl(transaction);
    }

    /** Returns the settings from the connection's options, which RESET restores. */
    SessionSettings getInitialSettings() {
        return initialSettings;
    }

    SessionSettings getSettings() {
        return settings;
    }

    synchronized void updateSettings(UnaryOperator<SessionSettings> update) {
        settings = update.apply(settings);
        transaction.setExecutionConfig(settings.executionConfig());
    }

    ViewRegistry getViews() {
        return views;
    }

    Transaction getTransaction() {
        return transaction;
    }

    TransactionControl getTransactionControl() {
        return transactionControl;
    }

    @Nullable
    MacroSet getMacros() {
        return macros;
    }

    /** Defines the macro {@code name}, or drops it if {@code macro} is null. */
    synchronized void setMacro(String name, @Nullable Macro macro) {
        MacroSet current = macros;
        macros = (current == null ? new MacroSet() : current).withMacro(name, macro);
    }

    /** Returns null if the connection has never had a temporary table. */
    @Nullable
    TemporaryTables findTemporaryTables() {
        return temporaryTables;
    }

    synchronized TemporaryTables getTemporaryTables() {
        TemporaryTables tables = temporaryTables;
        if (tables == null) {
            tables = new TemporaryTables();
            temporaryTables = tables;
        }
        return tables;
    }

    boolean hasTemporaryTable(TableName name) {
        TemporaryTables tables = temporaryTables;
        return tables != null && tables.hasTable(name);
    }

    synchronized VariableRegistry getVariables() {
        if (variables == null) {
            variables = new VariableRegistry();
        }
        return variables;
    }

    /** Rolls back the transaction, and releases the memory and files of the connection. */
    void close() {
        try {
            transactionControl.rollback();
        } finally {
            releaseResources();
        }
    }

    private synchronized void releaseResources() {
        if (variables != null) {
            variables.clear();
        }
        TemporaryTables tables = temporaryTables;
        if (tables != null) {
            tables.close();
        }
    }
}

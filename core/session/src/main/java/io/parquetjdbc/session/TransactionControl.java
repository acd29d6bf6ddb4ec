package io.parquetjdbc.session;

import io.parquetjdbc.session.write.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends the transactions of a connection, for SQL and JDBC alike. BEGIN suspends auto-commit until the next commit
 * or rollback. Thread-safe; no lock is held during a commit, so that a rollback never waits.
 */
public final class TransactionControl {
    /** Completes an in-memory change when its transaction ends. */
    interface Listener {
        void onTransactionEnd(boolean isCommitted);
    }

    private final Transaction transaction;
    private final Deque<Listener> listeners = new ArrayDeque<>();
    private boolean autoCommit = true;
    private boolean hasExplicitTransaction;
    private boolean readOnly;

    /** The access mode of the current transaction, or null if it has the connection's. */
    private @Nullable Boolean readOnlyOverride;

    TransactionControl(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Returns whether each statement commits itself. */
    public synchronized boolean isAutoCommit() {
        return autoCommit && !hasExplicitTransaction;
    }

    /** Enabling auto-commit commits the current transaction. If that fails, the mode is unchanged. */
    public void setAutoCommit(boolean isEnabled) {
        if (isEnabled && !isAutoCommit()) {
            commit();
        }
        synchronized (this) {
            autoCommit = isEnabled;
            applyModes();
        }
    }

    public synchronized boolean isReadOnly() {
        return readOnlyOverride != null ? readOnlyOverride : readOnly;
    }

    public synchronized void setReadOnly(boolean isReadOnly) {
        readOnly = isReadOnly;
        applyModes();
    }

    synchronized void setTransactionReadOnly(boolean isReadOnly) {
        readOnlyOverride = isReadOnly;
        applyModes();
    }

    /** Starts a transaction. Returns false if BEGIN has already started one. */
    synchronized boolean begin() {
        boolean isNew = !hasExplicitTransaction;
        hasExplicitTransaction = true;
        applyModes();
        return isNew;
    }

    /** Registers {@code listener} with the current transaction. Returns false, and does nothing, in auto-commit mode. */
    synchronized boolean addListener(Listener listener) {
        return !isAutoCommit() && listeners.offerFirst(listener);
    }

    /** Commits the transaction, or rolls it back on failure. */
    public void commit() {
        boolean isCommitted = false;
        try {
            transaction.commit();
            isCommitted = true;
        } finally {
            endTransaction(isCommitted);
        }
    }

    public void rollback() {
        try {
            transaction.rollback();
        } finally {
            endTransaction(false);
        }
    }

    private void endTransaction(boolean isCommitted) {
        Listener[] endedListeners;
        synchronized (this) {
            endedListeners = listeners.toArray(new Listener[0]);
            listeners.clear();
            hasExplicitTransaction = false;
            readOnlyOverride = null;
            applyModes();
        }
        for (Listener listener : endedListeners) {
            listener.onTransactionEnd(isCommitted);
        }
    }

    private void applyModes() {
        transaction.setAutoCommit(isAutoCommit());
        transaction.setReadOnly(isReadOnly());
    }
}

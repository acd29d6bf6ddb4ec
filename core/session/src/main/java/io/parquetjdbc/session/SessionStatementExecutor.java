package io.parquetjdbc.session;

import io.parquetjdbc.config.Setting;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.Macro;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.SessionStatement;
import io.parquetjdbc.sql.parse.SessionStatement.TransactionModes;
import io.parquetjdbc.sql.parse.WriteStatement.CreateMode;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one execution of a {@link SessionStatement}. */
record SessionStatementExecutor(
        Session session, String sql, List<? extends @Nullable Object> parameters, QueryContext context) {
    void run(SessionStatement statement) {
        Planner.checkParameterCount(parameters, statement.getParameterCount());
        SettingAccessor settings = new SettingAccessor(session, context);
        switch (statement) {
            case SessionStatement.SetSetting set -> setSetting(set.name(), set.values(), set.isLocal());
            case SessionStatement.ComputeSetting set ->
                evaluateQuery(
                        set.value(),
                        (type, vector) -> setSetting(set.name(), List.of(formatValue(type, vector)), set.isLocal()));
            case SessionStatement.ResetAllSettings _ -> {
                for (Setting setting : Setting.values()) {
                    settings.setValue(setting, List.of(), /* isLocal= */ false);
                }
            }
            case SessionStatement.SetVariable set -> setVariable(set);
            case SessionStatement.CreateMacro create -> createMacro(create.macro(), create.mode());
            case SessionStatement.DropMacro drop -> dropMacro(drop);
            case SessionStatement.NoOperation _ -> {}
            case SessionStatement.UseSchema use -> settings.useSchema(use.name());
            case SessionStatement.Begin begin -> {
                if (!session.transactionControl().begin()) {
                    session.warningListener().accept("A transaction is already in progress");
                }
                setTransactionModes(begin.modes(), /* isSessionDefault= */ false);
            }
            case SessionStatement.SetTransaction set -> setTransactionModes(set.modes(), set.isSessionDefault());
            case SessionStatement.EndTransaction end -> endTransaction(end.isCommit());
        }
    }

    private void setSetting(String name, List<String> values, boolean isLocal) {
        Setting setting = SettingAccessor.getSetting(name);
        if (!isLocal || checkInTransaction("SET LOCAL")) {
            new SettingAccessor(session, context).setValue(setting, values, isLocal);
        }
    }

    private String formatValue(DataType type, FlatVector vector) {
        Object value = Values.get(type, vector, 0);
        if (value == null) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "A setting cannot be NULL; use RESET");
        }
        return ValueFormatter.format(type, value, session.zone());
    }

    private void setVariable(SessionStatement.SetVariable statement) {
        VariableRegistry variables = session.state().getVariables();
        if (statement.value() == null) {
            variables.removeVariable(statement.name());
        } else {
            evaluateQuery(
                    statement.value(),
                    (type, vector) -> variables.setValue(statement.name(), type, vector, session.executionConfig()));
        }
    }

    /** Runs {@code query}, and passes the type and the vector of its one value to {@code consumer}. */
    private void evaluateQuery(ParsedStatement.Select query, BiConsumer<DataType, FlatVector> consumer) {
        Planner.BoundStatement statement = session.readConsistently(
                context, snapshot -> new Planner(snapshot, context).bind(query, sql, parameters));
        try (BatchStream rows = PlanExecutor.run(statement.plan(), context)) {
            Batch batch = rows.next();
            if (batch == null || batch.size() > 1 || statement.columns().size() > 1) {
                throw new ParquetException(
                        ErrorCode.TOO_MANY_ROWS, "The expression of SET must have exactly one value");
            }
            consumer.accept(
                    statement.columns().getFirst().field().type(),
                    batch.column(0).flat());
        }
    }

    private @Nullable Macro findMacro(String name) {
        return new StatementScope(session, context).findMacro(name);
    }

    private void createMacro(Macro macro, CreateMode mode) {
        if (mode == CreateMode.OR_REPLACE || findMacro(macro.name()) == null) {
            replaceMacro(macro.name(), macro);
        } else if (mode == CreateMode.FAIL_IF_EXISTS) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "There is a macro named " + macro.name() + " already; CREATE OR REPLACE MACRO replaces it");
        }
    }

    private void dropMacro(SessionStatement.DropMacro statement) {
        if (findMacro(statement.name()) != null) {
            replaceMacro(statement.name(), null);
        } else if (!statement.ifExists()) {
            throw new ParquetException(ErrorCode.UNKNOWN_OBJECT, "There is no macro named " + statement.name());
        }
    }

    private void replaceMacro(String name, @Nullable Macro macro) {
        Macro previousMacro = findMacro(name);
        session.state().setMacro(name, macro);
        session.transactionControl().addListener(isCommitted -> {
            if (!isCommitted) {
                session.state().setMacro(name, previousMacro);
            }
        });
    }

    private void setTransactionModes(TransactionModes modes, boolean isSessionDefault) {
        if (modes.isolationLevel().equals("SERIALIZABLE")
                || modes.isolationLevel().equals("REPEATABLE READ")) {
            session.warningListener()
                    .accept(modes.isolationLevel() + " is not supported; the isolation level is READ COMMITTED");
        }
        Boolean isReadOnly = modes.isReadOnly();
        if (isReadOnly != null && isSessionDefault) {
            session.transactionControl().setReadOnly(isReadOnly);
        } else if (isReadOnly != null && checkInTransaction("SET TRANSACTION")) {
            session.transactionControl().setTransactionReadOnly(isReadOnly);
        }
    }

    private void endTransaction(boolean isCommit) {
        if (!checkInTransaction(isCommit ? "COMMIT" : "ROLLBACK")) {
            return;
        } else if (isCommit) {
            session.transactionControl().commit();
        } else {
            session.transactionControl().rollback();
        }
    }

    /** Returns whether a transaction is in progress. If not, it reports a warning, as PostgreSQL does. */
    private boolean checkInTransaction(String statementName) {
        boolean isAutoCommit = session.transactionControl().isAutoCommit();
        if (isAutoCommit) {
            session.warningListener()
                    .accept(statementName + " has no effect, since no transaction is in progress; BEGIN starts one");
        }
        return !isAutoCommit;
    }
}

package io.parquetjdbc.session;

import io.parquetjdbc.config.Setting;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.Macro;
import io.parquetjdbc.sql.resolve.SessionScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives one statement the values of its connection, and records whether it read any. */
final class StatementScope implements SessionScope {
    private final Session session;
    private final QueryContext context;
    private final @Nullable MacroSet macros;
    private boolean hasReadValue;

    StatementScope(Session session, QueryContext context) {
        this.macros = session.state().getMacros();
        this.session = session;
        this.context = context;
    }

    boolean hasReadValue() {
        return hasReadValue;
    }

    /** Returns the key of the plan for {@code sql}. Connections share it unless they have macros. */
    Object createCacheKey(String sql) {
        return macros == null ? sql : List.of(sql, macros.getIdentity());
    }

    @Override
    public boolean hasMacros() {
        return macros != null;
    }

    @Override
    public @Nullable Macro findMacro(String name) {
        return macros == null ? null : macros.findMacro(name);
    }

    @Override
    public List<String> getSearchPath() {
        hasReadValue = true;
        return session.getSearchPath();
    }

    @Override
    public @Nullable Object getSetting(String name, boolean isOptional) {
        hasReadValue = true;
        Setting setting = isOptional ? Setting.findByName(name) : SettingAccessor.getSetting(name);
        if (setting == null) {
            return null;
        }
        String value = new SettingAccessor(session, context).formatValue(setting);
        return setting == Setting.THREADS ? Long.valueOf(value) : value;
    }

    @Override
    public @Nullable Literal findVariable(String name) {
        hasReadValue = true;
        return session.state().getVariables().findValue(name);
    }
}

package io.parquetjdbc.session;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.ParsedStatement;
import java.util.List;

/** Runs CREATE VIEW and DROP VIEW, which a rollback undoes. */
record ViewExecutor(Session session, QueryContext context) {
    void createView(ParsedStatement.CreateView view, Planner planner) {
        if (view.name().isInDefaultSchema()
                && session.state()
                        .hasTemporaryTable(new TableName(List.of(view.name().getAlias()), false))) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME, "There is a temporary table named " + view.name() + " already");
        }
        ParsedStatement.CreateView boundView = session.readConsistently(context, snapshot -> {
            Planner viewPlanner = planner.withSession(snapshot);
            SchemaReader.readColumns(view, viewPlanner);
            return viewPlanner.bindTableNames(view.withName(resolveName(view.name(), viewPlanner)));
        });
        session.transaction().addUndoAction(session.views().createRestoreAction(view.name()));
        session.views().createView(boundView);
    }

    /** Returns {@code name} with its schema in the stored letter case. Throws if the schema does not exist. */
    private static TableName resolveName(TableName name, Planner planner) {
        if (name.isInDefaultSchema()) {
            return new TableName(List.of(name.getAlias()), false);
        }
        List<String> schemas = planner.getTables().getStatementCatalog().listSchemas();
        List<String> matches = IdentifierMatcher.findMatches(schemas, schema -> schema, name.getSchema());
        if (matches.isEmpty()) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no schema named " + name.getSchema()
                            + IdentifierMatcher.formatSuggestion(name.getSchema(), schemas));
        }
        return new TableName(List.of(matches.getFirst(), name.getAlias()), false);
    }

    void dropViewsWithin(TableName schema) {
        session.views().listViewsWithin(schema).forEach(view -> dropView(view, /* ifExists= */ true));
    }

    void dropView(TableName name, boolean ifExists) {
        session.transaction().addUndoAction(session.views().createRestoreAction(name));
        session.views().dropView(name, ifExists);
    }
}

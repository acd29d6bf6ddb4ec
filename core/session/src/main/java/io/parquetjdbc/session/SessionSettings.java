package io.parquetjdbc.session;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.runtime.ExecutionConfig;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * The values of a connection's settings at one time.
 *
 * @param ignoredValues the values of the settings that have no effect, by name
 */
public record SessionSettings(
        ZoneId zone, SearchPath searchPath, ExecutionConfig executionConfig, Map<String, String> ignoredValues) {
    /**
     * The schemas of unqualified table names. JDBC's {@code setSchema} does not affect existing statements, but SQL does.
     *
     * @param sqlSchemas the schemas that SQL set last
     * @param sqlVersion the number of times that SQL has set them
     */
    public record SearchPath(List<String> schemas, List<String> sqlSchemas, long sqlVersion) {
        static final SearchPath DEFAULT = new SearchPath(List.of(Catalog.DEFAULT_SCHEMA), List.of(), 0);

        SearchPath withJdbcSchema(String schema) {
            return new SearchPath(List.of(schema), sqlSchemas, sqlVersion);
        }

        SearchPath withSqlSchemas(List<String> newSchemas) {
            return new SearchPath(newSchemas, newSchemas, sqlVersion + 1);
        }

        /** Returns the schemas for a JDBC statement that was created while {@code creationPath} was current. */
        List<String> getSchemas(SearchPath creationPath) {
            return creationPath.sqlVersion == sqlVersion ? creationPath.schemas : sqlSchemas;
        }
    }

    SessionSettings withZone(ZoneId newZone) {
        return new SessionSettings(newZone, searchPath, executionConfig, ignoredValues);
    }

    SessionSettings withSearchPath(SearchPath newPath) {
        return new SessionSettings(zone, newPath, executionConfig, ignoredValues);
    }

    SessionSettings withExecutionConfig(ExecutionConfig newConfig) {
        return new SessionSettings(zone, searchPath, newConfig, ignoredValues);
    }

    SessionSettings withIgnoredValues(Map<String, String> newValues) {
        return new SessionSettings(zone, searchPath, executionConfig, newValues);
    }
}

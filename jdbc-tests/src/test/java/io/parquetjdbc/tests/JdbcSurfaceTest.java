package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLType;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every JDBC method works or throws {@link SQLFeatureNotSupportedException}, and getters return exact values. */
class JdbcSurfaceTest {
    private static final String QUERY = "SELECT 1 AS a";

    /**
     * Intentionally unsupported: updatable results, scrolling a forward-only one, savepoints, callable statements, and types that
     * Parquet lacks.
     */
    private static final Map<Class<?>, String> UNSUPPORTED = Map.of(
            Connection.class,
                    "createBlob createClob createNClob createSQLXML prepareCall releaseSavepoint rollback setSavepoint setShardingKey setShardingKeyIfValid setTypeMap",
            Statement.class, "setCursorName setMaxFieldSize",
            PreparedStatement.class, "setCursorName setMaxFieldSize setUnicodeStream",
            ResultSet.class, """
                    absolute afterLast beforeFirst first last previous relative
                    cancelRowUpdates deleteRow insertRow moveToCurrentRow moveToInsertRow refreshRow update*
                    getCursorName getNClob getRef getRowId getSQLXML getUnicodeStream
                    """,
            DatabaseMetaData.class, "",
            ResultSetMetaData.class, "",
            ParameterMetaData.class, "");

    @TempDir
    static Path directory;

    @BeforeAll
    static void writeTable() throws Exception {
        Sql.writeParquet(directory.resolve("t.parquet"), QUERY);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Connection.class,
                Statement.class,
                PreparedStatement.class,
                ResultSet.class,
                DatabaseMetaData.class,
                ResultSetMetaData.class,
                ParameterMetaData.class
            })
    void eachMethodWorksOrIsUnsupported(Class<?> type) throws Exception {
        Set<String> unsupported = new TreeSet<>();
        List<String> failures = new ArrayList<>();
        for (Method method : type.getMethods()) {
            try (Connection connection = Sql.connect(directory, "writable")) {
                connection.setAutoCommit(false);
                Object result = method.invoke(
                        createReceiver(type, method, connection), createArguments(type, method, connection));
                if (result instanceof ResultSet rows) {
                    Sql.assertFails(rows::deleteRow, "0A000", "Updating a result set is not supported");
                    Sql.readRows(rows);
                }
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof SQLFeatureNotSupportedException failure) {
                    assertThat(failure.getMessage()).as("%s", method).contains(" is not supported");
                    assertThat(failure.getSQLState()).as("%s", method).isEqualTo("0A000");
                    unsupported.add(method.getName().replaceFirst("^update.*", "update*"));
                } else if (!isRejectionRequiredByJdbc(type, method, e.getCause())) {
                    failures.add(method + ": " + e.getCause());
                }
            }
        }
        assertThat(failures).isEmpty();
        assertThat(unsupported)
                .containsExactlyInAnyOrder(Pattern.compile("\\S+")
                        .matcher(UNSUPPORTED.get(type))
                        .results()
                        .map(MatchResult::group)
                        .toArray(String[]::new));
    }

    /** Calls each getter by index and by label on the string {@code '1'}, and by index on NULL. */
    @Test
    void gettersReturnTheColumnValue() throws Exception {
        Map<String, Object> expectedValues = Map.of(
                "getBoolean",
                true,
                "getByte",
                (byte) 1,
                "getShort",
                (short) 1,
                "getInt",
                1,
                "getLong",
                1L,
                "getFloat",
                1f,
                "getDouble",
                1d,
                "getBigDecimal",
                BigDecimal.ONE,
                "getNString",
                "1",
                "getBytes",
                new byte[] {'1'});
        try (Connection connection = Sql.connect(directory)) {
            ResultSet row = connection.createStatement().executeQuery("SELECT '1' AS a, NULL::text AS b");
            assertThat(row.next()).isTrue();
            for (Map.Entry<String, Object> expected : expectedValues.entrySet()) {
                Method byIndex = ResultSet.class.getMethod(expected.getKey(), int.class);
                Method byLabel = ResultSet.class.getMethod(expected.getKey(), String.class);
                assertThat(byIndex.invoke(row, 1)).as("%s", byIndex).isEqualTo(expected.getValue());
                assertThat(byLabel.invoke(row, "a")).as("%s", byLabel).isEqualTo(expected.getValue());
                assertThat(row.wasNull()).isFalse();
                assertThat(byIndex.invoke(row, 2))
                        .as("%s", byIndex)
                        .isEqualTo(Defaults.defaultValue(byIndex.getReturnType()));
                assertThat(row.wasNull()).isTrue();
            }
        }
    }

    @Test
    void resultMetadataDescribesTheColumn() throws Exception {
        try (Connection connection = Sql.connect(directory)) {
            assertThat(Sql.readRows(
                            connection, "SELECT repetition_type FROM parquet_schema('t.parquet') WHERE name = 'a'"))
                    .containsExactly("REQUIRED");
            ResultSetMetaData metadata =
                    connection.createStatement().executeQuery("FROM t").getMetaData();
            assertThat(readFirstItemProperties(ResultSetMetaData.class, metadata))
                    .containsExactlyInAnyOrder("""
                    getColumnLabel=a getColumnName=a getTableName=t getSchemaName=main getCatalogName= isNullable=0
                    getColumnType=4 getColumnTypeName=INTEGER getColumnClassName=java.lang.Integer getPrecision=10 getScale=0
                    getColumnDisplaySize=11 isSigned=true isCaseSensitive=false isSearchable=true isAutoIncrement=false
                    isCurrency=false isReadOnly=true isWritable=false isDefinitelyWritable=false""".split("\\s+"));
        }
    }

    @Test
    void newObjectsHaveTheExpectedState() throws Exception {
        try (Connection connection = Sql.connect(directory)) {
            assertThat(readProperties(Connection.class, connection)).containsExactlyInAnyOrder("""
                    getAutoCommit=true getCatalog=null getHoldability=1 getNetworkTimeout=0 getSchema=main
                    getTransactionIsolation=2 isClosed=false isReadOnly=false""".split("\\s+"));
            Statement statement = connection.createStatement();
            assertThat(readProperties(Statement.class, statement)).containsExactlyInAnyOrder("""
                    getFetchDirection=1000 getFetchSize=0 getLargeMaxRows=0 getLargeUpdateCount=-1 getMaxFieldSize=0
                    getMaxRows=0 getMoreResults=false getQueryTimeout=0 getResultSetConcurrency=1007 getResultSetHoldability=1
                    getResultSetType=1003 getUpdateCount=-1 isCloseOnCompletion=false isClosed=false isPoolable=false""".split("\\s+"));
            ResultSet rows = statement.executeQuery("FROM range(2)");
            assertThat(rows.next()).isTrue();
            assertThat(readProperties(ResultSet.class, rows, "next|first|last|previous|getCursorName"))
                    .containsExactlyInAnyOrder("""
                    getConcurrency=1007 getFetchDirection=1000 getFetchSize=0 getHoldability=1 getRow=1 getType=1003
                    isAfterLast=false isBeforeFirst=false isClosed=false isFirst=true isLast=false rowDeleted=false
                    rowInserted=false rowUpdated=false wasNull=false""".split("\\s+"));
        }
    }

    @Test
    void gettersReturnWhatSettersStored() throws Exception {
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            assertThat(readProperties(Connection.class, connection)).contains("isReadOnly=true", "getAutoCommit=false");
            Statement statement = connection.createStatement();
            statement.setFetchSize(7);
            statement.setMaxRows(8);
            statement.setQueryTimeout(9);
            statement.setPoolable(true);
            statement.closeOnCompletion();
            assertThat(readProperties(Statement.class, statement))
                    .contains(
                            "getFetchSize=7",
                            "getMaxRows=8",
                            "getLargeMaxRows=8",
                            "getQueryTimeout=9",
                            "isPoolable=true",
                            "isCloseOnCompletion=true");
        }
    }

    @Test
    void parameterMetadataDescribesTheParameter() throws Exception {
        try (Connection connection = Sql.connect(directory)) {
            ParameterMetaData metadata = connection
                    .prepareStatement("SELECT CAST(? AS DECIMAL(9, 2))")
                    .getParameterMetaData();
            assertThat(metadata.getParameterCount()).isEqualTo(1);
            assertThat(readFirstItemProperties(ParameterMetaData.class, metadata))
                    .containsExactlyInAnyOrder("""
                    getParameterClassName=java.math.BigDecimal getParameterMode=1 getParameterType=3
                    getParameterTypeName=DECIMAL getPrecision=9 getScale=2 isNullable=1 isSigned=true""".split("\\s+"));
        }
    }

    @Test
    void databaseMetadataDeclaresTheCapabilities() throws Exception {
        try (Connection connection = Sql.connect(directory)) {
            List<String> properties = readProperties(DatabaseMetaData.class, connection.getMetaData());
            assertThat(properties.stream()
                            .filter(property -> property.endsWith("=true"))
                            .map(property -> property.replace("=true", "")))
                    .containsExactlyInAnyOrder("""
                    allProceduresAreCallable allTablesAreSelectable isCatalogAtStart isReadOnly locatorsUpdateCopy
                    nullPlusNonNullIsNull nullsAreSortedAtEnd storesMixedCaseIdentifiers storesMixedCaseQuotedIdentifiers
                    supportsBatchUpdates supportsColumnAliasing supportsConvert supportsCorrelatedSubqueries
                    supportsDataDefinitionAndDataManipulationTransactions supportsExpressionsInOrderBy supportsFullOuterJoins
                    supportsGroupBy supportsGroupByBeyondSelect supportsGroupByUnrelated supportsLikeEscapeClause
                    supportsLimitedOuterJoins supportsMultipleTransactions supportsNonNullableColumns
                    supportsOpenCursorsAcrossCommit supportsOpenCursorsAcrossRollback supportsOpenStatementsAcrossCommit
                    supportsOpenStatementsAcrossRollback supportsOrderByUnrelated supportsOuterJoins
                    supportsSchemasInDataManipulation supportsSchemasInTableDefinitions supportsSubqueriesInComparisons
                    supportsSubqueriesInExists supportsSubqueriesInIns supportsSubqueriesInQuantifieds
                    supportsTableCorrelationNames supportsTransactions supportsUnion supportsUnionAll usesLocalFilePerTable
                    usesLocalFiles supportsAlterTableWithAddColumn supportsAlterTableWithDropColumn supportsSelectForUpdate
                    supportsMinimumSQLGrammar supportsMultipleResultSets""".split("\\s+"));
            assertThat(properties)
                    .filteredOn(property -> property.startsWith("getMax"))
                    .hasSize(21)
                    .allMatch(property -> property.endsWith("=0"));
            assertThat(properties)
                    .contains(
                            "getDatabaseProductName=Parquet",
                            "getDriverName=Parquet JDBC",
                            "getIdentifierQuoteString=\"",
                            "getSearchStringEscape=\\",
                            "getJDBCMajorVersion=4",
                            "getJDBCMinorVersion=3",
                            "getRowIdLifetime=ROWID_UNSUPPORTED",
                            "getSQLStateType=" + DatabaseMetaData.sqlStateSQL,
                            "getDefaultTransactionIsolation=" + connection.getTransactionIsolation(),
                            "getResultSetHoldability=" + connection.getHoldability());
        }
    }

    @Test
    void databaseMetadataListsTheKeys(@TempDir Path lake) throws Exception {
        try (Connection connection = Sql.connect(lake, "writable")) {
            connection.createStatement().execute("""
                    CREATE TABLE a_b (y int, x int, z int, CONSTRAINT pk PRIMARY KEY (y, x), CONSTRAINT alternate UNIQUE (z));
                    CREATE TABLE axb (id int PRIMARY KEY); CREATE VIEW v AS FROM a_b; COPY a_b TO 'text.csv'""");
            DatabaseMetaData metadata = connection.getMetaData();
            assertThat(Sql.readColumns(
                            metadata.getPrimaryKeys(null, "main", "A_B"), "PK_NAME", "COLUMN_NAME", "KEY_SEQ"))
                    .containsExactly("pk x 2", "pk y 1");
            assertThat(Sql.readColumns(
                            metadata.getIndexInfo(null, null, "a_b", true, false),
                            "INDEX_NAME",
                            "COLUMN_NAME",
                            "NON_UNIQUE"))
                    .containsExactly("alternate z false", "pk y false", "pk x false");
            assertThat(Sql.readColumns(metadata.getPrimaryKeys(null, null, null), "TABLE_NAME"))
                    .containsExactly("a_b", "a_b", "axb");
        }
    }

    private static <T> List<String> readProperties(Class<T> type, T instance) throws Exception {
        return readProperties(type, instance, "");
    }

    /** Returns {@code name=value} for each method of {@code type} that has no parameter and a scalar result. */
    private static <T> List<String> readProperties(Class<T> type, T instance, String excludedNameRegex)
            throws Exception {
        List<String> properties = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            Class<?> returnType = method.getReturnType();
            boolean isScalar = (returnType.isPrimitive() && returnType != void.class)
                    || returnType == String.class
                    || returnType.isEnum();
            if (isScalar && method.getParameterCount() == 0 && !method.getName().matches(excludedNameRegex)) {
                properties.add(method.getName() + "=" + method.invoke(instance));
            }
        }
        return properties;
    }

    /** Returns {@code name=value} for each method of {@code type} that takes an index, at index 1. */
    private static <T> List<String> readFirstItemProperties(Class<T> type, T metadata) throws Exception {
        List<String> properties = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            if (method.getParameterCount() == 1) {
                properties.add(method.getName() + "=" + method.invoke(metadata, 1));
            }
        }
        return properties;
    }

    /** JDBC requires a prepared statement to reject the inherited methods that take SQL. */
    private static boolean isRejectionRequiredByJdbc(Class<?> type, Method method, Throwable failure) {
        return type == PreparedStatement.class
                && method.getDeclaringClass() == Statement.class
                && method.getName().matches("execute.*|addBatch")
                && method.getParameterCount() > 0
                && failure instanceof SQLException sqlException
                && sqlException.getSQLState().equals("55000");
    }

    private static String buildSql(Method method, String value) {
        return method.getName().matches(".*(Update|Batch)")
                ? "INSERT INTO made VALUES (" + value + ")"
                : "SELECT " + value + " AS a";
    }

    private static Object createReceiver(Class<?> type, Method method, Connection connection) throws SQLException {
        if (type == Connection.class || type == DatabaseMetaData.class) {
            return type == Connection.class ? connection : connection.getMetaData();
        }
        Statement statement = connection.createStatement();
        if (method.getName().matches(".*(Update|Batch)")) {
            statement.execute("CREATE TABLE made (a INTEGER)");
        }
        if (type == Statement.class) {
            return statement;
        } else if (type == PreparedStatement.class || type == ParameterMetaData.class) {
            PreparedStatement prepared = connection.prepareStatement(buildSql(method, "?"));
            prepared.setInt(1, 1);
            return type == PreparedStatement.class ? prepared : prepared.getParameterMetaData();
        }
        String value = switch (method.getName()) {
            case "getDate", "getTime", "getTimestamp" -> "TIMESTAMP '2024-01-31 12:00:00'";
            case "getArray" -> "[1]";
            case "getURL" -> "'file:/a'";
            default -> "'1'";
        };
        ResultSet rows = statement.executeQuery(buildSql(method, value));
        rows.next();
        return type == ResultSet.class ? rows : rows.getMetaData();
    }

    private static Object[] createArguments(Class<?> type, Method method, Connection connection) throws SQLException {
        String name = method.getName();
        Object[] specialArguments = switch (name + method.getParameterCount()) {
            case "unwrap1", "isWrapperFor1" -> new Object[] {type};
            case "setFetchDirection1" -> new Object[] {ResultSet.FETCH_FORWARD};
            case "createArrayOf2" -> new Object[] {"integer", new Object[] {1}};
            case "createStruct2" -> new Object[] {"struct(a integer)", new Object[] {1}};
            default -> null;
        };
        if (specialArguments != null) {
            return specialArguments;
        }
        String stringArgument = "a";
        if (type == DatabaseMetaData.class) {
            stringArgument = "%";
        } else if (name.matches("execute.*|addBatch|prepare.*")) {
            stringArgument = buildSql(method, "1");
        }
        Map<Class<?>, Object> samples = new HashMap<>(Map.of(
                String.class,
                stringArgument,
                Class.class,
                String.class,
                Map.class,
                Map.of(),
                Properties.class,
                new Properties(),
                java.util.concurrent.Executor.class,
                ForkJoinPool.commonPool(),
                Object.class,
                1,
                SQLType.class,
                JDBCType.INTEGER,
                InputStream.class,
                new ByteArrayInputStream(new byte[1]),
                Reader.class,
                new StringReader("a"),
                Array.class,
                connection.createArrayOf("text", new Object[] {"a"})));
        samples.putAll(Map.of(
                int.class,
                1,
                long.class,
                1L,
                short.class,
                (short) 1,
                byte.class,
                (byte) 1,
                float.class,
                1f,
                double.class,
                1d,
                boolean.class,
                false,
                Calendar.class,
                Calendar.getInstance(Locale.ROOT)));
        return Stream.of(method.getParameterTypes()).map(samples::get).toArray();
    }
}

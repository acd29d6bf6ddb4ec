package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds the syntax tree of the query that computes SUMMARIZE. */
final class SummarizeRewriter {
    private static final List<String> COLUMN_NAMES = List.of(
            "column_name",
            "column_type",
            "min",
            "max",
            "approx_unique",
            "avg",
            "std",
            "q25",
            "q50",
            "q75",
            "count",
            "null_percentage");

    private static final long MAX_SAMPLE_ROWS = 200_000;
    private static final int SAMPLE_BYTES_PER_VALUE = 100;

    private final SqlNode source;
    private final SqlParserPos position;

    /** Creates a rewriter that summarizes the rows of {@code source}. */
    SummarizeRewriter(SqlNode source) {
        this.source = source;
        this.position = source.getParserPosition();
    }

    /**
     * Returns the query of the result. One pass over the source aggregates a list with a struct for each column, and
     * UNNEST makes a row of each struct. Quartiles come from a sample if {@code rowCount} is large, or too large for
     * {@code memoryLimit} bytes.
     */
    SqlNode createSummaryQuery(List<Field> columns, long rowCount, long memoryLimit) {
        long numericColumnCount =
                columns.stream().filter(column -> column.type().isNumber()).count();
        long sampleSize = Math.min(MAX_SAMPLE_ROWS, memoryLimit / SAMPLE_BYTES_PER_VALUE / (numericColumnCount + 1));
        double sampleRate = rowCount <= sampleSize ? 1 : (double) sampleSize / rowCount;

        // The source columns get generated names, since the original names may contain duplicates.
        List<String> aliasNames = new ArrayList<>(List.of("source"));
        List<SqlNode> structs = new ArrayList<>();
        for (Field column : columns) {
            String name = "c" + structs.size();
            aliasNames.add(name);
            structs.add(createStruct(column, createIdentifier(name), sampleRate));
        }
        SqlNode aggregates = SqlNodes.createSelect(
                List.of(
                        createRowCount(),
                        SqlNodes.as(SqlNodes.call("list_value", position, structs), List.of("structs"))),
                SqlNodes.as(source, aliasNames),
                position);
        SqlNode structRows = SqlNodes.as(
                SqlStdOperatorTable.UNNEST.createCall(position, createIdentifier("structs")),
                List.of("columns", "summary"));
        SqlNode from = SqlNodes.createJoin(aggregates, JoinType.COMMA, structRows, null, position);

        List<SqlNode> items = new ArrayList<>();
        for (String name : COLUMN_NAMES) {
            items.add(SqlNodes.as(createResultValue(name), List.of(name)));
        }
        return SqlNodes.createSelect(items, from, position);
    }

    /** Returns the struct of the aggregates of {@code value}, a reference to {@code column}. */
    private SqlNode createStruct(Field column, SqlNode value, double sampleRate) {
        boolean isOrdered = !column.type().isNested() && column.type().kind() != Kind.VARIANT;
        boolean isNumber = column.type().isNumber();
        TypeNameSpec varcharType = new TypeNameSpec("text", position);
        TypeNameSpec doubleType = new TypeNameSpec("double", position);
        SqlNode nullValue = SqlLiteral.createNull(position);
        SqlNode nullDouble = createCast(nullValue, doubleType);
        SqlNode doubleValue = createCast(value, doubleType);
        SqlNode nonNullCount = createCall("count", value);

        Map<String, SqlNode> fields = new LinkedHashMap<>();
        fields.put("column_name", createString(column.name()));
        fields.put("column_type", createString(column.type().toString()));
        fields.put("min", createCast(isOrdered ? createCall("min", value) : nullValue, varcharType));
        fields.put("max", createCast(isOrdered ? createCall("max", value) : nullValue, varcharType));
        fields.put("approx_unique", createCall("least", createCall("approx_count_distinct", value), nonNullCount));
        fields.put("non_null_count", nonNullCount);
        fields.put("avg", isNumber ? createCall("avg", doubleValue) : nullDouble);
        fields.put("std", isNumber ? createCall("stddev", value) : nullDouble);
        fields.put(
                "quartiles",
                isNumber ? createQuartiles(doubleValue, sampleRate) : createCast(nullValue, doubleType.array(-1)));

        List<SqlNode> operands = new ArrayList<>();
        fields.forEach((name, field) -> operands.addAll(List.of(createString(name), field)));
        return SqlNodes.call("named_struct", position, operands);
    }

    private SqlNode createQuartiles(SqlNode value, double sampleRate) {
        SqlNode fractions = createCall("list_value", createDouble(0.25), createDouble(0.5), createDouble(0.75));
        SqlNode quartiles = createCall("quantile_cont", value, fractions);
        if (sampleRate >= 1) {
            return quartiles;
        }
        SqlNode isSampled = createCall("<", createCall("random"), createDouble(sampleRate));
        return SqlStdOperatorTable.FILTER.createCall(position, quartiles, isSampled);
    }

    /** Returns the value of the result column {@code name}, from a column's struct and the row count. */
    private SqlNode createResultValue(String name) {
        SqlNode rowCount = createIdentifier("row_count");
        return switch (name) {
            case "q25" -> createQuartile(1);
            case "q50" -> createQuartile(2);
            case "q75" -> createQuartile(3);
            case "count" -> rowCount;
            case "null_percentage" -> {
                SqlNode nullCount = createCall("-", rowCount, createIdentifier("summary", "non_null_count"));
                SqlNode divisor = createCall("nullif", rowCount, SqlNodes.createInteger(0, position));
                SqlNode percentage = createCall("/", createCall("*", createDouble(100), nullCount), divisor);
                yield createCall("round", percentage, SqlNodes.createInteger(2, position));
            }
            default -> createIdentifier("summary", name);
        };
    }

    private SqlNode createQuartile(int quartileNumber) {
        return createCall(
                "element_at",
                createIdentifier("summary", "quartiles"),
                SqlNodes.createInteger(quartileNumber, position));
    }

    private SqlNode createRowCount() {
        return SqlNodes.as(createCall("count", SqlIdentifier.star(position)), List.of("row_count"));
    }

    private SqlNode createCall(String functionName, SqlNode... operands) {
        return SqlNodes.call(functionName, position, List.of(operands));
    }

    private SqlNode createCast(SqlNode value, TypeNameSpec type) {
        return new TypeNameSpec.PostfixCast(type).createCall(position, value);
    }

    private SqlNode createIdentifier(String... nameParts) {
        return new SqlIdentifier(List.of(nameParts), position);
    }

    private SqlNode createString(String value) {
        return SqlLiteral.createCharString(value, position);
    }

    private SqlNode createDouble(double value) {
        return SqlLiteral.createApproxNumeric(Double.toString(value), position);
    }
}

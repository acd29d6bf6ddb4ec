package io.parquetjdbc.sql.syntax;

import java.util.Locale;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The syntax for which Calcite has no node. Each construct is the operator of a {@link SqlCall}, and cannot collide
 * with a function name. The resolver replaces these calls, so they never reach Calcite's validator.
 */
public enum Construct {
    /** {@code ALL (pattern, ...)} after LIKE or a similar operator. Operands: the patterns, or one list or query of them. */
    ALL_PATTERNS("ALL PATTERNS"),

    /** {@code ANY (pattern, ...)}, with operands as for {@link #ALL_PATTERNS}. */
    ANY_PATTERN("ANY PATTERN"),

    /** The condition of an ASOF JOIN. Operand: the expression after ON, the list after USING, or null. */
    ASOF_CONDITION("ASOF CONDITION"),

    /** {@code value AT TIME ZONE zone}. Operands: the value and the zone. */
    AT_TIME_ZONE(new SqlBinaryOperator("AT TIME ZONE", SqlKind.OTHER, /* prec= */ 74, true, null, null, null)),

    /** {@code value COLLATE name}. Operands: the value, and the name as a string. */
    COLLATE(new SqlBinaryOperator("COLLATE", SqlKind.OTHER, /* prec= */ 76, true, null, null, null)),

    /** {@code COLUMNS(selector)}. Operand: the selector. */
    COLUMNS("COLUMNS"),

    /** {@code #1}. Operand: the 1-based ordinal of a column of FROM. */
    COLUMN_ORDINAL("COLUMN ORDINAL"),

    /** The table that describes the columns of a query. Operand: the query. */
    DESCRIBE("DESCRIBE"),

    /** {@code value IN list}. Operands: the value, and the list, map or string. */
    IN_LIST(new SqlBinaryOperator("IN LIST", SqlKind.OTHER, /* prec= */ 32, true, null, null, null)),

    /** <code>{fn call}</code>. Operand: the call. */
    JDBC_FUNCTION_ESCAPE("JDBC FUNCTION ESCAPE"),

    /**
     * A select item that has no alias and is not an identifier. Operands: the expression, and its source text as a
     * string.
     */
    LABELLED_ITEM("LABELLED ITEM"),

    /** {@code x -> body} or {@code lambda x: body}. {@link LambdaSyntax} reads its operands. */
    LAMBDA(new SqlBinaryOperator("LAMBDA", SqlKind.OTHER, /* prec= */ 20, false, null, null, null)),

    /** {@code value NOT IN list}, with operands as for {@link #IN_LIST}. */
    NOT_IN_LIST(new SqlBinaryOperator("NOT IN LIST", SqlKind.OTHER, /* prec= */ 32, true, null, null, null)),

    /** The size of a sample or the count of a LIMIT, in percent. Operand: the number. */
    PERCENTAGE("PERCENTAGE"),

    /**
     * A pivoted table. Operands: the source table, the list of {@link #PIVOT_AXIS} calls, the list of aggregates as select
     * items, and the list of group keys or null.
     */
    PIVOT("PIVOT"),

    /**
     * Operands: the list of the axis's expressions, and its entries. These are a list of value lists with optional
     * aliases, a query, or null to take them from the source table.
     */
    PIVOT_AXIS("PIVOT AXIS"),

    /** The condition of a POSITIONAL JOIN. No operands. */
    POSITIONAL_CONDITION("POSITIONAL CONDITION"),

    /** A value within syntax that the resolver generates. Operand: an expression that is already resolved. */
    RESOLVED_VALUE("RESOLVED VALUE"),

    /** The second argument of {@code floor(time TO unit)}. Operand: the unit as a string. */
    ROUNDING_UNIT("ROUNDING UNIT"),

    /** A sampled table. Operands: the table, the row count or {@link #PERCENTAGE}, the method or null, and the seed or null. */
    SAMPLE("SAMPLE"),

    /** The subscript in {@code list[start:end:step]}. Operands: the start, the end, and the step if there is one. */
    SLICE("SLICE"),

    /** {@code * EXCLUDE (column, ...)}. Operands: the star with its earlier options, and the list of entries. */
    STAR_EXCLUDE("STAR EXCLUDE"),

    /** {@code * RENAME (column AS name, ...)}, with operands as for {@link #STAR_EXCLUDE}. */
    STAR_RENAME("STAR RENAME"),

    /** {@code * REPLACE (value AS column, ...)}, with operands as for {@link #STAR_EXCLUDE}. */
    STAR_REPLACE("STAR REPLACE"),

    /** The table of statistics on the columns of a query. Operand: the query. */
    SUMMARIZE("SUMMARIZE"),

    /** {@code table FOR TIMESTAMP AS OF time}. Operands: the table and the time. */
    TIMESTAMP_AS_OF("TIMESTAMP AS OF"),

    /**
     * An unpivoted table. Operands: the source table, the list of entries with optional lists of labels, the names of the
     * label columns, those of the value columns, and an {@link UnpivotNulls} symbol.
     */
    UNPIVOT("UNPIVOT"),

    /** {@code table FOR VERSION AS OF version}. Operands: the table, and the number or name. */
    VERSION_AS_OF("VERSION AS OF"),

    /** {@code function(...) WITH ORDINALITY}. Operand: the table. */
    WITH_ORDINALITY("WITH ORDINALITY"),

    /** The count of {@code FETCH FIRST count ROWS WITH TIES}. Operand: the count. */
    WITH_TIES("WITH TIES");

    private static final Construct[] ALL = values();

    @SuppressWarnings("ImmutableEnumChecker") // Calcite's operators are immutable, but are not annotated.
    private final SqlOperator operator;

    Construct(String name) {
        this(new SqlOperator(name, SqlKind.OTHER, SqlOperator.MDX_PRECEDENCE, true, null, null, null) {
            @Override
            public SqlSyntax getSyntax() {
                return SqlSyntax.FUNCTION;
            }
        });
    }

    Construct(SqlOperator operator) {
        this.operator = operator;
    }

    /** Returns the construct that {@code node} is a call of, or null if it is any other node. */
    public static @Nullable Construct find(SqlNode node) {
        if (node instanceof SqlCall call) {
            for (Construct construct : ALL) {
                if (construct.operator.equals(call.getOperator())) {
                    return construct;
                }
            }
        }
        return null;
    }

    /** Returns the option that {@code keyword} starts after a star, or null if it starts none. */
    public static @Nullable Construct findStarOption(String keyword) {
        return switch (keyword.toLowerCase(Locale.ROOT)) {
            case "exclude", "except" -> STAR_EXCLUDE;
            case "rename" -> STAR_RENAME;
            case "replace" -> STAR_REPLACE;
            default -> null;
        };
    }

    public SqlOperator getOperator() {
        return operator;
    }

    public SqlCall createCall(SqlParserPos position, @Nullable SqlNode... operands) {
        return operator.createCall(position, operands);
    }
}

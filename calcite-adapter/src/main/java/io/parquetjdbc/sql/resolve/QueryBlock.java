package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A resolved query, whose columns have generated names, and the user-visible label of each column. */
public record QueryBlock(SqlNode query, List<String> labels) {
    public static String formatColumnName(int index) {
        return "c" + index;
    }

    static SqlSelect createSelect(List<SqlNode> values, @Nullable SqlNode from, SqlParserPos position) {
        return SqlNodes.createSelect(
                IntStream.range(0, values.size())
                        .mapToObj(i -> SqlNodes.as(values.get(i), List.of(formatColumnName(i))))
                        .toList(),
                from,
                position);
    }

    SqlParserPos getPosition() {
        return query.getParserPosition();
    }

    /** Returns this query with {@code leadingLabels} as the labels of its first columns. */
    QueryBlock withLabels(List<String> leadingLabels) {
        return new QueryBlock(query, replaceLeadingLabels(labels, leadingLabels, getPosition()));
    }

    static List<String> replaceLeadingLabels(List<String> labels, List<String> leadingLabels, SqlParserPos position) {
        if (leadingLabels.size() > labels.size()) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.SYNTAX,
                    leadingLabels.size() + " column names are specified for " + labels.size() + " columns");
        }
        return Stream.concat(leadingLabels.stream(), labels.stream().skip(leadingLabels.size()))
                .toList();
    }
}

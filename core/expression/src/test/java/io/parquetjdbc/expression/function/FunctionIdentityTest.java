package io.parquetjdbc.expression.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionIdentityTest {
    private final Column left = Column.createUnique(DataType.BIGINT);
    private final Column right = Column.createUnique(DataType.BIGINT);

    private Expression createCall(FunctionId id, String displayFormat) {
        return new Expression.Call(
                new BoundScalarFunction(id, displayFormat, DataType.BOOLEAN, (_, _) -> {}), List.of(left, right));
    }

    @Test
    void comparesCallsByIdAndNotByDisplayFormat() {
        assertThat(createCall(FunctionId.of("f", 1), "f(%s, %s)"))
                .isEqualTo(createCall(FunctionId.of("f", 1), "%s f %s"))
                .isNotEqualTo(createCall(FunctionId.of("f", 2), "f(%s, %s)"));
    }

    @Test
    void recognizesComparisonByIdAndNotByDisplayFormat() {
        FunctionId equality = ((Expression.Call) ExpressionBinder.DEFAULT.bindCall("=", left, right))
                .function()
                .id();
        assertThat(ComparisonPredicate.of(createCall(equality, "equals(%s, %s)")))
                .isEqualTo(new ComparisonPredicate(left, ComparisonOperator.EQUAL, right, false));
        assertThat(ComparisonPredicate.of(createCall(FunctionId.of("other"), "%s = %s")))
                .isNull();
    }

    @Test
    void distinguishesCallsByCapturedConstant() {
        Column text = Column.createUnique(DataType.VARCHAR);
        assertThat(ExpressionBinder.DEFAULT.bindCall("like", text, Literals.of("%a%")))
                .isEqualTo(ExpressionBinder.DEFAULT.bindCall("like", text, Literals.of("%a%")))
                .isNotEqualTo(ExpressionBinder.DEFAULT.bindCall("like", text, Literals.of("%b%")));
        Column number = Column.createUnique(DataType.DOUBLE);
        assertThat(ExpressionBinder.DEFAULT.bindCall("round", number, Literals.of(1L)))
                .isNotEqualTo(ExpressionBinder.DEFAULT.bindCall("round", number, Literals.of(2L)));
    }
}

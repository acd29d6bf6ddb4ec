package io.parquetjdbc.expression.evaluate;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.RowFilter;
import io.parquetjdbc.vector.StructVector;
import io.parquetjdbc.vector.Vector;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates an expression for each row of a batch. Not thread-safe. */
public interface Evaluator {
    /**
     * Returns a value for each row of {@code batch}. The vector is valid until the next call, or until {@code batch}
     * becomes invalid.
     */
    Vector evaluate(Batch batch);

    static Evaluator of(Expression expression) {
        return switch (expression) {
            case Expression.Column column -> {
                int index = column.index();
                yield batch -> batch.column(index);
            }
            case Expression.Literal literal -> {
                DictionaryVector constant =
                        DictionaryVector.constant(Values.vectorOf(literal.type(), literal.value()), 0);
                yield batch -> constant.resize(batch.size());
            }
            case Expression.FieldAccess fieldAccess -> createForFieldAccess(fieldAccess);
            case Expression.Call call -> new CallEvaluator(call.function(), call.arguments());
            case Expression.ValueSetPredicate predicate -> new ValueSetPredicateEvaluator(predicate);
            case Expression.Logical logical -> new LogicalExpressionEvaluator(logical);
            case Expression.Case caseExpression -> new CaseEvaluator(caseExpression);
            case Expression.Let let -> createForLet(let);
            case Expression.HigherOrderCall call ->
                call.function() == HigherOrderFunction.REDUCE
                        ? ListReduceEvaluator.create(call)
                        : ListMapEvaluator.create(call);
            case Expression.Try attempt -> TryEvaluator.create(attempt);
            case Expression.Lambda _ -> throw new IllegalStateException("A lambda is not a value");
            case Expression.Variable variable ->
                throw new IllegalStateException("No Let or Lambda declares " + variable);
        };
    }

    /**
     * The body is evaluated on a batch of the columns that it reads, with the variable's value appended as the last
     * column.
     */
    private static Evaluator createForLet(Expression.Let let) {
        List<Expression.Column> inputs = Expression.collectColumns(Stream.of(let.body()));
        Expression.Let remappedLet = new Expression.Let(
                let.variable(),
                let.value(),
                Expression.createPositionMapper(inputs).apply(let.body()));
        Evaluator value = of(let.value());
        Evaluator body = of(remappedLet.substituteVariable(
                new Expression.Column(inputs.size(), let.variable().type())));
        int[] columnIndexes = inputs.stream().mapToInt(Expression.Column::index).toArray();
        return batch -> {
            Vector[] vectors = new Vector[columnIndexes.length + 1];
            for (int i = 0; i < columnIndexes.length; i++) {
                vectors[i] = batch.column(columnIndexes[i]);
            }
            vectors[columnIndexes.length] = value.evaluate(batch);
            return body.evaluate(new Batch(batch.size(), vectors));
        };
    }

    private static Evaluator createForFieldAccess(Expression.FieldAccess fieldAccess) {
        Evaluator structEvaluator = of(fieldAccess.struct());
        FlatVector maskedField = fieldAccess.type().newVector();
        DictionaryVector fieldIds = new DictionaryVector(maskedField, new int[0], 0, false);
        return batch -> {
            Vector structs = structEvaluator.evaluate(batch);
            if (structs instanceof DictionaryVector encoded && !encoded.mayHaveNulls()) {
                FlatVector entries = ((StructVector) encoded.shareDictionary()).field(fieldAccess.index());
                return fieldIds.set(entries, encoded.ids(), encoded.size(), entries.mayHaveNulls());
            }
            StructVector struct = (StructVector) structs.flat();
            FlatVector field = struct.field(fieldAccess.index());
            if (!struct.mayHaveNulls() && field.size() == batch.size()) {
                return field;
            }
            maskedField.gather(field, InputSelector.fillRowIndexes(new int[0], batch.size()), batch.size());
            maskedField.addNulls(struct);
            return maskedField;
        };
    }

    /** Returns the value of {@code expression}, which must read no column. */
    static @Nullable Object evaluateConstant(Expression expression) {
        return Values.get(expression.type(), of(expression).evaluate(new Batch(1)), 0);
    }

    /** Returns a filter that selects the rows where {@code condition} is TRUE. */
    static RowFilter createFilter(Expression condition) {
        return new ConditionFilter(condition);
    }
}

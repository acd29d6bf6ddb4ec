package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.ListVector;
import java.util.List;

/** Distances and products of vectors, which are lists of numbers of equal length. */
public final class VectorDistanceFunctions implements FunctionGroup {
    private interface Measure {
        double compute(double[] left, int leftStart, double[] right, int rightStart, int length);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "list_distance, array_distance(list, other)",
                call -> bindMeasure(call, true, VectorDistanceFunctions::computeDistance));
        registry.defineFunction(
                "list_inner_product, list_dot_product, array_inner_product, array_dot_product(list, other)",
                call -> bindMeasure(call, true, VectorDistanceFunctions::computeDotProduct));
        registry.defineFunction(
                "list_negative_inner_product, list_negative_dot_product, array_negative_inner_product, array_negative_dot_product(list, other)",
                call -> call.bindFunction("-", call.binder().bindCall("list_inner_product", call.arguments())));
        registry.defineFunction(
                "list_cosine_similarity, array_cosine_similarity(list, other)",
                call -> bindMeasure(call, false, VectorDistanceFunctions::computeCosine));
        registry.defineFunction(
                "list_cosine_distance, array_cosine_distance(list, other)",
                call -> bindMeasure(
                        call,
                        false,
                        (left, leftStart, right, rightStart, length) ->
                                1 - computeCosine(left, leftStart, right, rightStart, length)));
        registry.defineFunction("array_cross_product(list, other)", VectorDistanceFunctions::bindCrossProduct);
    }

    private static List<Expression> getVectors(CallBinding call) {
        return List.of(ListArguments.getFloatingPointList(call, 0), ListArguments.getFloatingPointList(call, 1));
    }

    /** The result is a REAL if both vectors are. It is NULL for empty vectors unless {@code acceptsEmpty}. */
    private static Expression bindMeasure(CallBinding call, boolean acceptsEmpty, Measure measure) {
        List<Expression> vectors = getVectors(call);
        boolean isReal =
                vectors.stream().allMatch(vector -> vector.type().child(0).kind() == Kind.REAL);
        return call.bindKernel(isReal ? DataType.REAL : DOUBLE, vectors, (arguments, result) -> {
            ListVector left = (ListVector) arguments[0];
            ListVector right = (ListVector) arguments[1];
            for (int row = 0; row < result.size(); row++) {
                if (result.isNull(row)) {
                    continue;
                }
                int length = left.lengths()[row];
                checkVector(call, left, row, length);
                checkVector(call, right, row, length);
                double value = measure.compute(
                        getValues(left), left.starts()[row], getValues(right), right.starts()[row], length);
                ((DoubleVector) result).values()[row] = isReal ? (float) value : value;
                if (length == 0 && !acceptsEmpty) {
                    result.writableNulls()[row] = 1;
                }
            }
        });
    }

    private static double[] getValues(ListVector vectors) {
        return ((DoubleVector) vectors.elements()).values();
    }

    @AllowInlining
    private static void checkVector(CallBinding call, ListVector vectors, int row, int expectedLength) {
        int length = vectors.lengths()[row];
        if (length != expectedLength) {
            throw CallBinding.createInvalidArgumentError(
                    call.name() + " needs lists of length " + expectedLength + ", and one has length " + length);
        }
        byte[] nulls = vectors.elements().nulls();
        for (int i = 0; nulls != null && i < length; i++) {
            if (nulls[vectors.starts()[row] + i] != 0) {
                throw CallBinding.createInvalidArgumentError(
                        "The lists of " + call.name() + " cannot contain NULL, as element " + (i + 1) + " is");
            }
        }
    }

    private static double computeDistance(double[] left, int leftStart, double[] right, int rightStart, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            double difference = left[leftStart + i] - right[rightStart + i];
            sum += difference * difference;
        }
        return Math.sqrt(sum);
    }

    private static double computeDotProduct(double[] left, int leftStart, double[] right, int rightStart, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += left[leftStart + i] * right[rightStart + i];
        }
        return sum;
    }

    private static double computeCosine(double[] left, int leftStart, double[] right, int rightStart, int length) {
        double product = 0;
        double leftSquares = 0;
        double rightSquares = 0;
        for (int i = 0; i < length; i++) {
            double x = left[leftStart + i];
            double y = right[rightStart + i];
            product += x * y;
            leftSquares += x * x;
            rightSquares += y * y;
        }
        return Math.clamp(product / Math.sqrt(leftSquares * rightSquares), -1.0, 1.0);
    }

    private static Expression bindCrossProduct(CallBinding call) {
        return call.bindRowLoop(DataType.array(DOUBLE), getVectors(call), (arguments, result) -> row -> {
            ListVector left = (ListVector) arguments[0];
            ListVector right = (ListVector) arguments[1];
            ListVector products = (ListVector) result;
            checkVector(call, left, row, 3);
            checkVector(call, right, row, 3);
            products.starts()[row] = products.elements().size();
            products.lengths()[row] = 3;
            for (int axis = 0; axis < 3; axis++) {
                int next = (axis + 1) % 3;
                int last = (axis + 2) % 3;
                ((DoubleVector) products.elements())
                        .append(getValues(left)[left.starts()[row] + next]
                                        * getValues(right)[right.starts()[row] + last]
                                - getValues(left)[left.starts()[row] + last]
                                        * getValues(right)[right.starts()[row] + next]);
            }
        });
    }
}

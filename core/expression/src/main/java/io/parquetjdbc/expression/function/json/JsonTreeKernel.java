package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.json.JsonTree;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel that parses its first argument, and optionally its second, into a {@link JsonTree}. */
final class JsonTreeKernel extends DocumentKernel {
    interface TreeRowWriter {
        /** Appends the result for {@code row}. It may change {@code root}, but not {@code operand}, which is NONE if there is none. */
        void appendRow(int row, int root, int operand);
    }

    interface TreeRowWriterFactory {
        /** Creates the writer for one batch. The nodes that this adds to {@code tree} are retained. */
        TreeRowWriter createWriter(JsonTree tree, FlatVector[] arguments, FlatVector result);
    }

    private final @Nullable Expression operand;
    private final TreeRowWriterFactory factory;
    private final ExpressionBinder binder;

    private JsonTreeKernel(@Nullable Expression operand, TreeRowWriterFactory factory, ExpressionBinder binder) {
        this.operand = operand;
        this.factory = factory;
        this.binder = binder;
    }

    /** The kernel's arguments are the document of {@code call}, the JSON text {@code operand} unless it is null, and {@code extraArguments}. */
    static Expression bind(
            CallBinding call,
            DataType type,
            @Nullable Expression operand,
            TreeRowWriterFactory factory,
            Expression... extraArguments) {
        List<Expression> operands = new ArrayList<>(List.of(extraArguments));
        if (operand != null) {
            operands.addFirst(operand);
        }
        operands.addFirst(JsonArguments.getDocument(call, 0));
        return call.bindKernel(type, operands, new JsonTreeKernel(operand, factory, call.binder()));
    }

    @Override
    RowWriter createWriter(FlatVector[] arguments, FlatVector result) {
        JsonTree tree = new JsonTree();
        TreeRowWriter writer = factory.createWriter(tree, arguments, result);
        int constant = operand instanceof Expression.Literal literal && literal.value() instanceof String json
                ? tree.parse(json)
                : JsonTree.NONE;
        boolean parsesOperands = operand != null && constant == JsonTree.NONE;
        tree.retainNodes();
        return (row, bytes, from, to) -> {
            binder.checkCancelled();
            tree.clear();
            int root = tree.parse(bytes, from, to);
            writer.appendRow(
                    row, root, parsesOperands ? parseOperand(tree, (BytesVector) arguments[1], row) : constant);
        };
    }

    private static int parseOperand(JsonTree tree, BytesVector operands, int row) {
        try {
            return tree.parse(
                    operands.data(), operands.starts()[row], operands.starts()[row] + operands.lengths()[row]);
        } catch (JsonSyntaxException e) {
            throw e.toValueError(operands.string(row));
        }
    }
}

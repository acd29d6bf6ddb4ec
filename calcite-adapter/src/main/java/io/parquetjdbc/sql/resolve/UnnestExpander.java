package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Expands a select item {@code unnest(value[, option := value, ...])}. A list gives rows, and a struct gives columns. */
record UnnestExpander(ExpressionResolver resolver) {
    /**
     * @param maxDepth the number of levels of lists, and then of structs, to unnest
     * @param keepsParentNames whether a nested field is labelled with its path
     */
    private record Options(long maxDepth, boolean keepsParentNames) {}

    /** @param label the label of the item, unless it becomes the fields of a struct */
    List<Item> expand(SqlCall call, String label, boolean hasAlias) {
        StatementAnalysis analysis = resolver.getContext().analysis();
        Options options = parseOptions(call);
        SqlNode value = resolver.resolve(call.operand(0));
        DataType type = new ExpressionProbe(analysis).getType(value);
        long depth = 0;
        if (type.kind() != Kind.STRUCT) {
            do {
                value = analysis.getOperators()
                        .createCall(new OperatorDescriptor.Unnest(), call.getParserPosition(), List.of(value));
                type = isCollection(type) ? type.elementType() : DataType.NULL;
            } while (++depth < options.maxDepth() && isCollection(type));
        }
        if (options.maxDepth() > 1) {
            analysis.recordTypeDependency();
        }
        if (type.kind() != Kind.STRUCT || depth == options.maxDepth()) {
            return List.of(new Item(value, label, hasAlias));
        }
        return expandFields(value, type, "", new Options(options.maxDepth() - depth, options.keepsParentNames()));
    }

    private static boolean isCollection(DataType type) {
        return type.kind() == Kind.ARRAY || type.kind() == Kind.MAP;
    }

    /** Returns an item for each field of {@code struct}, whose type is {@code type}. */
    List<Item> expandFields(SqlNode struct, DataType type) {
        return expandFields(struct, type, "", new Options(1, false));
    }

    private List<Item> expandFields(SqlNode struct, DataType type, String labelPrefix, Options options) {
        StatementAnalysis analysis = resolver.getContext().analysis();
        analysis.recordTypeDependency();
        if (OpaqueOperatorTable.isVolatile(struct) && type.children().size() > 1) {
            throw SqlErrors.createSyntaxError(
                    struct,
                    "This struct is volatile (random), and would have a different value for each field; use a subquery");
        }
        List<Item> items = new ArrayList<>();
        for (Field field : type.children()) {
            SqlNode value = analysis.getOperators()
                    .createCall(
                            new OperatorDescriptor.FieldAccess(field.name()),
                            struct.getParserPosition(),
                            List.of(struct));
            String label = labelPrefix + field.name();
            if (field.type().kind() == Kind.STRUCT && options.maxDepth() > 1) {
                items.addAll(expandFields(
                        value,
                        field.type(),
                        options.keepsParentNames() ? label + "." : "",
                        new Options(options.maxDepth() - 1, options.keepsParentNames())));
            } else {
                items.add(new Item(value, label, false));
            }
        }
        return items;
    }

    private Options parseOptions(SqlCall call) {
        long maxDepth = 0;
        boolean isRecursive = false;
        boolean keepsParentNames = false;
        for (SqlNode operand : call.getOperandList().subList(1, call.operandCount())) {
            if (!(operand instanceof SqlCall option) || option.getKind() != SqlKind.ARGUMENT_ASSIGNMENT) {
                throw SqlErrors.createSyntaxError(call, "In a select list, unnest takes one list or struct");
            }
            String name = option.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT);
            Literal value = new ExpressionProbe(resolver.getContext().analysis())
                    .tryEvaluate(resolver.resolve(option.operand(0)));
            switch (value == null ? null : value.value()) {
                case Boolean flag when name.equals("recursive") -> isRecursive = flag;
                case Boolean flag when name.equals("keep_parent_names") -> keepsParentNames = flag;
                case Long depth when name.equals("max_depth") && depth > 0 -> maxDepth = depth;
                case null, default ->
                    throw SqlErrors.createSyntaxError(
                            option,
                            "The options of unnest are recursive := true, keep_parent_names := true and max_depth := a positive integer");
            }
        }
        return new Options(maxDepth > 0 ? maxDepth : isRecursive ? Long.MAX_VALUE : 1, keepsParentNames);
    }
}

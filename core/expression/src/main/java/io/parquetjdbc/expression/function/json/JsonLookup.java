package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.json.JsonProjection.Property;
import io.parquetjdbc.expression.json.JsonMatches;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import java.util.List;
import java.util.function.Function;

/** Returns a property of the values that paths select in a document. Its arguments are the document and the paths. */
final class JsonLookup extends DocumentKernel {
    enum Shape {
        /** The first match. */
        VALUE,
        /** A list of all matches. */
        ALL_MATCHES,
        /** A list of the first match of each path. */
        MATCH_PER_PATH
    }

    private final DataType documentType;
    private final PathArgument<List<JsonPath>> paths;
    private final Property property;
    private final Shape shape;

    private JsonLookup(DataType documentType, PathArgument<List<JsonPath>> paths, Property property, Shape shape) {
        this.documentType = documentType;
        this.paths = paths;
        this.property = property;
        this.shape = shape;
    }

    /** Binds a lookup of one path. The result is a list if the path is a constant with a wildcard. */
    static Expression bind(CallBinding call, Expression path, Function<Object, JsonPath> parser, Property property) {
        if (path instanceof Expression.Literal literal
                && literal.value() != null
                && parser.apply(literal.value()).hasWildcard()) {
            return bind(call, path, parser.andThen(List::of), property, Shape.ALL_MATCHES);
        }
        return bind(call, path, value -> List.of(rejectWildcard(parser.apply(value))), property, Shape.VALUE);
    }

    static Expression bind(
            CallBinding call,
            Expression path,
            Function<Object, List<JsonPath>> parser,
            Property property,
            Shape shape) {
        Expression document = JsonArguments.getDocument(call, 0);
        DataType type = property.getType(JsonArguments.getResultType(document));
        return call.bindKernel(
                shape == Shape.VALUE ? type : DataType.array(type),
                List.of(document, path),
                new JsonLookup(document.type(), new PathArgument<>(path, parser), property, shape));
    }

    static JsonPath rejectWildcard(JsonPath path) {
        if (path.hasWildcard()) {
            throw CallBinding.createInvalidArgumentError(
                    "A JSON path with a wildcard must be a single constant, since it makes the result a list");
        }
        return path;
    }

    @Override
    RowWriter createWriter(FlatVector[] arguments, FlatVector result) {
        Utf8JsonParser parser = new Utf8JsonParser(false);
        JsonMatches matches = new JsonMatches(parser);
        JsonProjection projection = new JsonProjection(parser, documentType);
        FlatVector values = shape == Shape.VALUE ? result : ((ListVector) result).elements();
        return (row, bytes, from, to) -> {
            int firstValue = values.size();
            List<JsonPath> rowPaths = paths.get(arguments[1], row);
            for (int pathIndex = 0; pathIndex < rowPaths.size(); pathIndex++) {
                int matchCount = matches.find(bytes, from, to, rowPaths.get(pathIndex));
                if (matchCount == 0 && shape != Shape.ALL_MATCHES) {
                    JsonProjection.appendMissing(property, values);
                }
                for (int i = 0; i < (shape == Shape.ALL_MATCHES ? matchCount : Math.min(1, matchCount)); i++) {
                    projection.appendProperty(property, matches.startMatch(i), values);
                }
            }
            if (shape != Shape.VALUE) {
                ((ListVector) result).appendList(values.size() - firstValue);
            }
        };
    }
}

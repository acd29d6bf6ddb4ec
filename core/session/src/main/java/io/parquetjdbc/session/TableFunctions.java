package io.parquetjdbc.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.InformationSchema;
import io.parquetjdbc.catalog.ObjectRowSource;
import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.catalog.inspect.ChunkSelection;
import io.parquetjdbc.catalog.inspect.FileContentSource;
import io.parquetjdbc.catalog.inspect.ParquetMetadataFunction;
import io.parquetjdbc.catalog.inspect.TableHistory;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the table functions, and opens those that read files or their metadata. */
public final class TableFunctions {
    private static final String READ_PARAMETERS = "path[, option = value, ...]";

    private TableFunctions() {}

    /** Returns the parameter list of each table function, by function name. */
    public static Map<String, String> getSignatures() {
        Map<String, String> signatures = new TreeMap<>(Map.of(
                "read_parquet",
                READ_PARAMETERS,
                "range",
                "[start, ]stop[, step]",
                "generate_series",
                "[start, ]stop[, step]"));
        List.of("glob", "read_blob", "read_text").forEach(name -> signatures.put(name, "path"));
        signatures.put(RejectedRows.TABLE_NAME, "");
        signatures.put(TableHistory.FUNCTION_NAME, "table or path");
        for (FileFormat format : FileFormats.listFormats()) {
            format.getSniffFunctions().forEach(name -> signatures.put(name, READ_PARAMETERS));
            format.getReadFunctions().stream().findFirst().ifPresent(name -> signatures.put(name, READ_PARAMETERS));
        }
        for (ParquetMetadataFunction metadataFunction : ParquetMetadataFunction.values()) {
            metadataFunction
                    .getNames()
                    .forEach(name -> signatures.put(
                            name,
                            metadataFunction.acceptsColumnArgument() ? "table or path[, column]" : "table or path"));
        }
        return signatures;
    }

    /** Returns the call that reads {@code name} if that is a text file or {@code reject_errors}, or else null. */
    static @Nullable TableFunctionCall findImpliedCall(
            TableName name, Session session, StatementCatalog statementCatalog) {
        return statementCatalog.findTableFunction(session.searchName(name, statementCatalog));
    }

    /** Opens a call of a table function, a name that implies one, or a table of {@code information_schema}. */
    static RowSource openSource(
            TableReference reference, Session session, StatementCatalog statementCatalog, QueryContext context) {
        if (reference instanceof TableName name && InformationSchema.findByName(name) != null) {
            return new InformationSchemaSource(
                    requireNonNull(InformationSchema.findByName(name)), session, statementCatalog);
        }
        TableFunctionCall call = switch (reference) {
            case TableFunctionCall explicitCall -> explicitCall;
            case TableName name -> requireNonNull(findImpliedCall(name, session, statementCatalog));
        };
        return openTable(call, statementCatalog, session.zone(), context);
    }

    static RowSource openTable(
            TableFunctionCall call, StatementCatalog statementCatalog, ZoneId zone, QueryContext context) {
        return switch (call.function()) {
            case RejectedRows.TABLE_NAME -> {
                if (!call.arguments().isEmpty() || !call.options().isEmpty()) {
                    throw new ParquetException(ErrorCode.SYNTAX, call.function() + " takes no arguments");
                }
                yield statementCatalog.getRejectedRows().createTable();
            }
            case "glob" -> {
                List<String> paths = findFiles(call, statementCatalog::findPaths);
                yield new ObjectRowSource(
                        call.function(),
                        List.of(new Field("file", DataType.VARCHAR, false)),
                        _ -> Iterators.transform(paths.iterator(), path -> List.of(path)));
            }
            case "read_text" ->
                new FileContentSource(call.function(), findFiles(call, statementCatalog::listFiles), DataType.VARCHAR);
            case "read_blob" ->
                new FileContentSource(
                        call.function(), findFiles(call, statementCatalog::listFiles), DataType.VARBINARY);
            default -> openFormatTable(call, statementCatalog, zone, context);
        };
    }

    /** Returns the files of a function that takes paths and no options. */
    private static <T> List<T> findFiles(TableFunctionCall call, Function<String, List<T>> fileFinder) {
        if (!call.options().isEmpty()) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, call.function() + " has no options");
        }
        return call.getPaths().stream()
                .flatMap(path -> fileFinder.apply(path).stream())
                .toList();
    }

    private static FileFormat.ReadRequest createReadRequest(
            TableFunctionCall call, StatementCatalog statementCatalog, ZoneId zone) {
        List<DataFile> dataFiles = call.getPaths().stream()
                .flatMap(path -> statementCatalog.listFiles(path).stream())
                .toList();
        return new FileFormat.ReadRequest(
                dataFiles, call.options(), zone, StatementParser::parseType, statementCatalog.getRejectedRows());
    }

    private static RowSource openFormatTable(
            TableFunctionCall call, StatementCatalog statementCatalog, ZoneId zone, QueryContext context) {
        FileFormat format = FileFormats.findByReadFunction(call.function());
        if (format != null) {
            Map<String, Object> options = new LinkedHashMap<>(format.getImpliedOptions(call.function()));
            options.putAll(call.options());
            TableFunctionCall fullCall = new TableFunctionCall(call.function(), call.arguments(), options);
            return format.openTable(createReadRequest(fullCall, statementCatalog, zone), context);
        }
        FileFormat sniffedFormat = FileFormats.findBySniffFunction(call.function());
        if (sniffedFormat != null) {
            return sniffedFormat.sniffFiles(createReadRequest(call, statementCatalog, zone));
        }
        ParquetMetadataFunction metadataFunction = Stream.of(ParquetMetadataFunction.values())
                .filter(candidate -> candidate.getNames().contains(call.function()))
                .findFirst()
                .orElseThrow(() -> new ParquetException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        "There is no table function named " + call.function()
                                + IdentifierMatcher.formatSuggestion(
                                        call.function(), getSignatures().keySet())));
        List<String> arguments = metadataFunction.acceptsColumnArgument()
                ? getStringArguments(new TableFunctionCall(call.function(), call.arguments(), Map.of()), 2)
                : getStringArguments(call, 1);
        return metadataFunction.createSource(
                () -> statementCatalog.listDataFiles(arguments.get(0), true),
                ChunkSelection.parse(call.function(), arguments.size() > 1 ? arguments.get(1) : null, call.options()));
    }

    static List<String> getStringArguments(TableFunctionCall call, int maxCount) {
        List<Object> arguments = call.arguments();
        if (arguments.isEmpty()
                || arguments.size() > maxCount
                || !arguments.stream().allMatch(String.class::isInstance)
                || !call.options().isEmpty()) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    call.function() + " takes (" + getSignatures().get(call.function()) + "), in quotes");
        }
        return arguments.stream().map(String.class::cast).toList();
    }
}

package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.VARBINARY;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.io.File;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;

/** The functions of file paths and URLs. They work on text alone, and touch no file. */
public final class PathFunctions implements FunctionGroup {
    private static final String BOTH_SLASHES = "both_slash";

    /** The path of one row, and which slashes separate its components. */
    private static final class PathScanner {
        private final BytesVector paths;
        private final IntFunction<String> separatorCache;
        private byte firstSeparator;
        private byte lastSeparator;
        int start;
        int end;

        PathScanner(FlatVector[] arguments) {
            paths = (BytesVector) arguments[0];
            separatorCache = RowWiseKernel.memoizeByRow(
                    row -> parseSeparators(((BytesVector) arguments[1]).string(row)), arguments[1]);
        }

        void load(int row) {
            String separators = separatorCache.apply(row);
            firstSeparator = (byte) separators.charAt(0);
            lastSeparator = (byte) separators.charAt(separators.length() - 1);
            start = paths.starts()[row];
            end = start + paths.lengths()[row];
        }

        private boolean isSeparator(int index) {
            return paths.data()[index] == firstSeparator || paths.data()[index] == lastSeparator;
        }

        /** Returns the index of the first separator at or after {@code from}, or {@link #end}. */
        @AllowInlining
        int findSeparator(int from) {
            int index = from;
            while (index < end && !isSeparator(index)) {
                index++;
            }
            return index;
        }

        /** Returns the index after the last separator, or {@link #start}. */
        @AllowInlining
        int findFileName() {
            int index = end;
            while (index > start && !isSeparator(index - 1)) {
                index--;
            }
            return index;
        }
    }

    /** Narrows the range of a loaded scanner to a function's result. */
    private interface RangeSelector {
        void selectRange(PathScanner path, FlatVector[] arguments, int row);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("parse_path(path[, separator])", PathFunctions::bindComponents);
        registry.defineFunction(
                "parse_dirname(path[, separator])",
                call -> bindRange(call, getOperands(call), (path, _, _) -> {
                    int index = path.findSeparator(path.start);
                    path.end = index == path.end ? path.start : Math.max(index, path.start + 1);
                }));
        registry.defineFunction(
                "parse_dirpath(path[, separator])",
                call -> bindRange(call, getOperands(call), (path, _, _) -> {
                    int index = path.findFileName();
                    boolean isRoot = index == path.end && index == path.start + 1;
                    path.end = isRoot ? index : Math.max(path.start, index - 1);
                }));
        registry.defineFunction("parse_filename(path[, trim_extension][, separator])", PathFunctions::bindFileName);
        registry.defineFunction(
                "url_encode(text)",
                call -> TextBuffer.bindFormatter(
                        call,
                        VARCHAR,
                        call.coerceTo(VARCHAR),
                        arguments -> (row, output) -> appendPercentEncoded((BytesVector) arguments[0], row, output)));
        registry.defineFunction(
                "url_decode(text)",
                call -> call.bindFunction(
                        "decode",
                        TextBuffer.bindFormatter(
                                call,
                                VARBINARY,
                                call.coerceTo(VARCHAR),
                                arguments -> (row, output) ->
                                        appendPercentDecoded((BytesVector) arguments[0], row, output))));
    }

    private static String parseSeparators(String name) {
        return switch (name) {
            case BOTH_SLASHES -> "/\\";
            case "forward_slash", "/" -> "/";
            case "backslash", "\\" -> "\\";
            case "system" -> File.separator;
            default ->
                throw CallBinding.createInvalidArgumentError(
                        "The separator must be 'both_slash', 'forward_slash', 'backslash' or 'system', not '" + name
                                + "'");
        };
    }

    private static List<Expression> getOperands(CallBinding call) {
        return List.of(call.coerceTo(0, VARCHAR), call.coerceOrDefault(1, BOTH_SLASHES));
    }

    private static Expression bindRange(CallBinding call, List<Expression> operands, RangeSelector selector) {
        return call.bindRowLoop(VARCHAR, operands, (arguments, result) -> {
            PathScanner path = new PathScanner(arguments);
            BytesVector output = (BytesVector) result;
            output.view(((BytesVector) arguments[0]).data());
            return row -> {
                path.load(row);
                selector.selectRange(path, arguments, row);
                output.starts()[row] = path.start;
                output.lengths()[row] = path.end - path.start;
            };
        });
    }

    private static Expression bindFileName(CallBinding call) {
        boolean omitsTrim =
                call.getArgumentCount() == 2 && call.getArgumentType(1).kind() == Kind.VARCHAR;
        List<Expression> operands = List.of(
                call.coerceTo(0, VARCHAR),
                call.coerceOrDefault(omitsTrim ? 1 : 2, BOTH_SLASHES),
                omitsTrim ? Literals.of(false) : call.bindFunction("is true", call.coerceOrDefault(1, false)));
        return bindRange(call, operands, (path, arguments, row) -> {
            path.start = path.findFileName();
            for (int i = path.end - 1; i >= path.start && ((LongVector) arguments[2]).values()[row] != 0; i--) {
                if (((BytesVector) arguments[0]).data()[i] == '.') {
                    path.end = i;
                    break;
                }
            }
        });
    }

    /** A leading separator is the first component. Empty components are omitted. */
    private static Expression bindComponents(CallBinding call) {
        return call.bindRowLoop(DataType.array(VARCHAR), getOperands(call), (arguments, result) -> {
            PathScanner path = new PathScanner(arguments);
            ListVector lists = (ListVector) result;
            BytesVector components = (BytesVector) lists.elements();
            return row -> {
                path.load(row);
                lists.starts()[row] = components.size();
                for (int from = path.start, to; from < path.end; from = to + 1) {
                    to = path.findSeparator(from);
                    if (to > from || from == path.start) {
                        components.append(((BytesVector) arguments[0]).data(), from, Math.max(1, to - from));
                    }
                }
                lists.lengths()[row] = components.size() - lists.starts()[row];
            };
        });
    }

    /** Encodes each byte other than the unreserved characters of RFC 3986. */
    private static void appendPercentEncoded(BytesVector strings, int row, TextBuffer output) {
        byte[] data = strings.data();
        for (int i = strings.starts()[row], end = i + strings.lengths()[row]; i < end; i++) {
            byte value = data[i];
            if (value > 0
                    && (Character.isLetterOrDigit(value)
                            || value == '-'
                            || value == '.'
                            || value == '_'
                            || value == '~')) {
                output.appendByte(value);
            } else {
                output.appendByte('%');
                output.appendHex(data, i, 1, true);
            }
        }
    }

    /** A percent sign without two hexadecimal digits stays as it is. */
    private static void appendPercentDecoded(BytesVector strings, int row, TextBuffer output) {
        byte[] data = strings.data();
        int end = strings.starts()[row] + strings.lengths()[row];
        int runStart = strings.starts()[row];
        for (int i = runStart; i + 2 < end; i++) {
            if (data[i] == '%' && HexFormat.isHexDigit(data[i + 1]) && HexFormat.isHexDigit(data[i + 2])) {
                output.append(data, runStart, i - runStart);
                output.appendByte(HexFormat.fromHexDigit(data[i + 1]) << 4 | HexFormat.fromHexDigit(data[i + 2]));
                runStart = i + 3;
            }
        }
        output.append(data, runStart, end - runStart);
    }
}

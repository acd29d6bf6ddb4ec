package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ArithmeticFunctions;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.FloatFormatter;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that format values for people to read, or for SQL. */
public final class FormatFunctions implements FunctionGroup {
    private static final List<String> BINARY_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB");
    private static final List<String> DECIMAL_UNITS = List.of("kB", "MB", "GB", "TB", "PB");
    private static final int FULL_BLOCK = 0x2588;
    private static final int MAX_BAR_WIDTH = 1000;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("printf(format[, value, ...])", Printf::bind);
        registry.defineFunction("format(format[, value, ...])", TextTemplate::bind);
        registry.defineFunction(
                "quote_nullable(value)", call -> call.bindFunction("format", Literals.of("%L"), call.getArgument(0)));
        registry.defineFunction("quote_literal(value)", call -> bindQuoting(call, SqlQuoting::quoteLiteral));
        registry.defineFunction("quote_ident(name)", call -> bindQuoting(call, SqlQuoting::quoteIdentifier));
        registry.defineFunction(
                "format_bytes, formatreadablesize(bytes)", call -> bindByteCount(call, 1024, BINARY_UNITS));
        registry.defineFunction("formatreadabledecimalsize(bytes)", call -> bindByteCount(call, 1000, DECIMAL_UNITS));
        registry.defineFunction(
                "pg_size_pretty(bytes)",
                call -> call.bindRowFunction(
                        VARCHAR, getByteCount(call), values -> formatPostgresSize((Long) values[0])));
        registry.defineFunction(
                "bar(x, min, max[, width])",
                call -> TextBuffer.bindFormatter(
                        call,
                        VARCHAR,
                        List.of(
                                call.coerceTo(0, DOUBLE),
                                call.coerceTo(1, DOUBLE),
                                call.coerceTo(2, DOUBLE),
                                call.coerceOrDefault(3, 80.0)),
                        arguments -> (row, output) -> appendBar(
                                getDouble(arguments[0], row),
                                getDouble(arguments[1], row),
                                getDouble(arguments[2], row),
                                getDouble(arguments[3], row),
                                output)));
    }

    private static Expression bindQuoting(CallBinding call, UnaryOperator<String> quoter) {
        return call.bindRowFunction(
                VARCHAR,
                List.of(call.binder().bindCast(call.getArgument(0), VARCHAR)),
                values -> quoter.apply((String) values[0]));
    }

    /** Any number is accepted, since the sum of BIGINT values is a DECIMAL. */
    private static List<Expression> getByteCount(CallBinding call) {
        return List.of(call.binder().bindCast(ArithmeticFunctions.getNumericArgument(call, 0), BIGINT));
    }

    /** As in DuckDB, the count has one digit after the point, and is truncated. */
    private static Expression bindByteCount(CallBinding call, long base, List<String> units) {
        return TextBuffer.bindFormatter(call, VARCHAR, getByteCount(call), arguments -> (row, output) -> {
            long byteCount = ((LongVector) arguments[0]).values()[row];
            long count = Math.absExact(byteCount);
            long remainder = 0;
            int unitIndex = -1;
            for (; count >= base && unitIndex < units.size() - 1; unitIndex++) {
                remainder = count % base;
                count /= base;
            }
            output.appendRepeated('-', byteCount < 0 ? 1 : 0);
            output.appendDigits(count, 1);
            if (unitIndex < 0) {
                output.append(count == 1 ? " byte" : " bytes");
            } else {
                output.appendByte('.');
                output.appendDigits(remainder * 10 / base, 1);
                output.appendByte(' ');
                output.append(units.get(unitIndex));
            }
        });
    }

    /** PostgreSQL moves to the next unit of 1,024 at a count of 10,240, and rounds half away from zero. */
    private static String formatPostgresSize(long byteCount) {
        long count = Math.absExact(byteCount);
        int unitCount = 0;
        while (count >= 10_240 && unitCount < DECIMAL_UNITS.size()) {
            unitCount++;
            count = ((Math.abs(byteCount) >> (10 * unitCount - 1)) + 1) / 2;
        }
        return Long.signum(byteCount) * count + " " + (unitCount == 0 ? "bytes" : DECIMAL_UNITS.get(unitCount - 1));
    }

    private static double getDouble(FlatVector numbers, int row) {
        return ((DoubleVector) numbers).values()[row];
    }

    /** The seven code points after the full block are seven to one eighths of it. */
    private static void appendBar(double value, double min, double max, double width, TextBuffer output) {
        if (!(width >= 1 && width <= MAX_BAR_WIDTH)) {
            throw CallBinding.createInvalidArgumentError(
                    "The width of a bar must be from 1 to " + MAX_BAR_WIDTH + ", not " + FloatFormatter.format(width));
        }
        int eighths = value > min ? (int) (8 * (value >= max ? width : width * (value - min) / (max - min))) : 0;
        output.appendRepeated(FULL_BLOCK, eighths / 8);
        if (eighths % 8 > 0) {
            output.appendCodePoint(FULL_BLOCK + 8 - eighths % 8);
        }
        output.appendRepeated(' ', (int) width - Math.ceilDiv(eighths, 8));
    }
}

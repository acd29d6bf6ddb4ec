package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.DATE;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.ArithmeticFunctions;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.InfinityGuard;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.OverflowChecks;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.expression.function.math.NumberFormatFunctions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Formats and parses date and time values, in the formats of DuckDB's {@code strftime} and PostgreSQL's
 * {@code to_char}.
 */
public final class DateTimeFormatFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "strftime(time, format)",
                call -> bindFormat(
                        call.getArgumentType(0).kind() == Kind.VARCHAR
                                        && call.getArgumentType(1).kind() != Kind.VARCHAR
                                ? call.withArguments(call.getArgument(1), call.getArgument(0))
                                : call,
                        false));
        registry.defineFunction(
                "to_char(time or number, format)",
                call -> call.getArgumentType(0).isNumber() ? NumberFormatFunctions.bind(call) : bindFormat(call, true));
        registry.defineFunction("strptime, try_strptime(text, format)", DateTimeFormatFunctions::bindStrptime);
        registry.defineFunction("to_date(text, format)", call -> bindParse(call, true, DATE));
        registry.defineFunction(
                "to_timestamp(seconds or text[, format])",
                call -> call.getArgumentCount() == 2
                        ? bindParse(call, true, DataType.timestampTz(6))
                        : bindEpochSeconds(call));
    }

    /** The unscaled value of a decimal with six digits after the point is the timestamp's stored value. */
    private static Expression bindEpochSeconds(CallBinding call) {
        DataType type = DataType.timestampTz(6);
        Expression micros = call.binder()
                .bindCast(
                        ArithmeticFunctions.getNumericArgument(call, 0), DataType.decimal(DataType.LONG_DIGITS + 1, 6));
        return call.bindRowLoop(type, List.of(micros), (arguments, result) -> row -> {
            if (!((LongVector) arguments[0]).fitsLong(row)) {
                throw OverflowChecks.createOverflowError(type);
            }
            ((LongVector) result).values()[row] = ((LongVector) arguments[0]).values()[row];
        });
    }

    private static @Nullable TimePattern getConstantPattern(CallBinding call, boolean isPostgres) {
        return call.getArgument(1) instanceof Literal literal && literal.value() instanceof String format
                ? TimePattern.compile(format, isPostgres)
                : null;
    }

    private static Function<Object, TimePattern> createPatternCache(boolean isPostgres) {
        return RowWiseKernel.memoizeLast(format -> TimePattern.compile((String) format, isPostgres));
    }

    private static Expression bindFormat(CallBinding call, boolean isPostgres) {
        Expression time = switch (call.getArgumentType(0).kind()) {
            case TIMESTAMP_TZ -> call.getArgument(0);
            case TIME -> call.bindFunction("+", Literals.of(LocalDate.EPOCH), call.getArgument(0));
            default -> DateTimeFunctions.getWallClockArgument(call, 0);
        };
        TimePattern constantPattern = getConstantPattern(call, isPostgres);
        DatePart granularity = constantPattern == null ? DatePart.NANOSECOND : constantPattern.getGranularity();
        FixedTimeLayout layout =
                constantPattern == null || time.type().scale() > 6 ? null : FixedTimeLayout.of(constantPattern);
        if (layout != null) {
            time = call.binder().bindCast(time, DataType.timestamp(6));
        } else if (time.type().kind() == Kind.TIMESTAMP && granularity.compareTo(DatePart.SECOND) < 0) {
            // Truncation tends to make adjacent rows equal, and a run of equal rows is formatted once.
            time = call.bindFunction("date_trunc", Literals.of(granularity.name()), time);
        }
        Function<Object, TimePattern> patternCache = createPatternCache(isPostgres);
        ZoneId zone = call.binder().getZone();
        List<Expression> operands = List.of(time, call.coerceTo(1, VARCHAR));
        Kernel kernel = RowWiseKernel.createKernel(operands, VARCHAR, values -> {
            if (isPostgres && values[1].equals("")) {
                return null;
            }
            return values[0] instanceof Instant instant
                    ? TimePrinter.print(patternCache.apply(values[1]), instant.atZone(zone), true)
                    : TimePrinter.print(
                            patternCache.apply(values[1]), ((LocalDateTime) values[0]).atZone(ZoneOffset.UTC), false);
        });
        if (layout != null) {
            kernel = Kernel.withFallback(
                    (arguments, result) -> layout.tryPrint((LongVector) arguments[0], (BytesVector) result), kernel);
        }
        return call.bindKernel(VARCHAR, operands, InfinityGuard.wrapKernel(kernel, operands, VARCHAR));
    }

    /** With a constant list of formats, the first that matches is used. The error is that of the last. */
    private static Expression bindStrptime(CallBinding call) {
        if (call.getArgumentType(1).kind() != Kind.ARRAY) {
            return bindParse(call, false, getStrptimeType(call));
        } else if (!(call.getConstantArgument(1, DataType.array(VARCHAR)) instanceof List<?> formats)
                || formats.isEmpty()) {
            throw CallBinding.createInvalidArgumentError(
                    "The list of formats of " + call.name() + " cannot be empty or NULL");
        } else {
            List<Expression> attempts = new ArrayList<>();
            for (Object format : formats) {
                attempts.add(call.bindFunction(
                        attempts.size() < formats.size() - 1 ? "try_strptime" : call.name(),
                        call.getArgument(0),
                        Literals.of(format)));
            }
            return call.binder().bindCall("coalesce", attempts);
        }
    }

    private static DataType getStrptimeType(CallBinding call) {
        TimePattern pattern = getConstantPattern(call, false);
        int scale = pattern != null && pattern.elements().contains(new TimePattern.Fraction(9)) ? 9 : 6;
        return pattern != null && pattern.hasZone() ? DataType.timestampTz(scale) : DataType.timestamp(scale);
    }

    private static Expression bindParse(CallBinding call, boolean isPostgres, DataType type) {
        Function<Object, TimePattern> patternCache = createPatternCache(isPostgres);
        ZoneId zone = call.binder().getZone();
        RowWiseKernel.RowFunction parser = values -> {
            try {
                TimeResolver.Resolved time = TimeParser.parse(patternCache.apply(values[1]), (String) values[0], false)
                        .resolve(zone);
                // A format from a column can have a zone, though the result type has none.
                return type.kind() == Kind.TIMESTAMP && !time.zone().equals(zone)
                        ? ValueCasts.convert(time.toInstant(), DataType.timestampTz(9), type, zone)
                        : ValueCasts.convert(time.wallClock(), DataType.timestamp(9), type, time.zone());
            } catch (DateTimeException e) {
                if (call.name().startsWith("try_")) {
                    return null;
                }
                throw new ParquetException(
                        ErrorCode.INVALID_CAST,
                        "The text '" + values[0] + "' does not match the format '" + values[1] + "': " + e.getMessage(),
                        e);
            }
        };
        TimePattern constantPattern = getConstantPattern(call, isPostgres);
        FixedTimeLayout layout = constantPattern == null ? null : FixedTimeLayout.of(constantPattern);
        if (layout == null) {
            return call.bindRowFunction(type, call.coerceTo(VARCHAR, VARCHAR), parser);
        } else if (isPostgres && type.kind() != Kind.TIMESTAMP) {
            return call.binder().bindCast(bindParse(call, true, DataType.timestamp(6)), type);
        }
        return call.bindRowLoop(type, call.coerceTo(VARCHAR, VARCHAR), (arguments, result) -> row -> {
            BytesVector strings = (BytesVector) arguments[0];
            long micros = layout.parse(strings.data(), strings.starts()[row], strings.lengths()[row]);
            if (micros != FixedTimeLayout.NO_MATCH) {
                ((LongVector) result).set(row, micros >> 63, micros);
                return;
            }
            Object time = parser.apply(new Object[] {strings.string(row), ((BytesVector) arguments[1]).string(row)});
            if (time == null) {
                result.writableNulls()[row] = 1;
            } else {
                Values.set(type, result, row, time);
            }
        });
    }
}

package io.parquetjdbc.calcite;

import io.parquetjdbc.config.SessionOptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.OptionValues;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.model.ModelHandler.ExtraOperand;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Creates a read-only Calcite schema over a file, a directory or an S3 prefix. The operands are {@code location}, which
 * may be relative to the model's {@code baseDirectory}, {@code truncateToMillis}, and the connection options.
 */
public final class ParquetSchemaFactory implements SchemaFactory {
    private static final ConnectionOption LOCATION =
            ConnectionOption.ofString("location", "The file, directory or URL that holds the tables.");
    private static final ConnectionOption TRUNCATE_TO_MILLIS = ConnectionOption.ofFlag(
            "truncateToMillis", "Truncates times and timestamps to Calcite's milliseconds, instead of failing.");
    private static final List<ConnectionOption> OPERANDS = List.of(LOCATION, TRUNCATE_TO_MILLIS);

    /** @throws ParquetException if an operand is unknown or invalid, or the location does not exist */
    @Override
    public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
        operand.forEach(ParquetSchemaFactory::checkOperand);
        OptionValues optionValues = new OptionValues(operand);
        String location = optionValues.getString(LOCATION);
        if (location == null) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "The schema " + name + " needs the operand location");
        }
        Object baseDirectory = operand.getOrDefault(ExtraOperand.BASE_DIRECTORY.camelName, "");
        SessionOptions options = new SessionOptions(optionValues, Path.of(baseDirectory.toString()));
        if (options.isWritable()) {
            throw ParquetException.unsupported("The schema " + name + " is read-only; remove the operand writable");
        }
        return new ParquetSchema(
                new TableReader(options.openCatalog(location), options.createExecutionConfig()),
                optionValues.getFlag(TRUNCATE_TO_MILLIS));
    }

    /**
     * Throws if {@code key} is unknown. Calcite's extra operands, and the suppliers, key lookups and engine contexts that programs
     * pass, are accepted although they are not declared options.
     */
    private static void checkOperand(String key, Object value) {
        if (!(value instanceof Supplier<?> || value instanceof EngineContext || key.equals(SessionOptions.KEY_LOOKUP))
                && Stream.of(ExtraOperand.values()).noneMatch(extraOperand -> extraOperand.camelName.equals(key))) {
            SessionOptions.getOption(key, OPERANDS);
        }
    }
}

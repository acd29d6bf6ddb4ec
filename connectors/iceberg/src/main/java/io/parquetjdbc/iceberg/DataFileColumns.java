package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.mapping.FieldMapper;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Resolves table fields in one data file: to its identity partition value, its column, or the field's initial default. */
record DataFileColumns(FileEntry entry, IcebergSchemas schemas) {
    /** Returns the identity partition value of {@code field}, or null if the file's spec has none. */
    ColumnSource.@Nullable Constant findPartitionValue(MappedField field) {
        List<PartitionField> partitionFields =
                schemas.getSpec(entry.partition().specId()).fields();
        for (int index = 0; index < partitionFields.size(); index++) {
            PartitionField partitionField = partitionFields.get(index);
            if (partitionField.sourceId() == field.fieldId()
                    && partitionField.transform().isIdentity()) {
                return new ColumnSource.Constant(IcebergValues.toConstant(
                        field.type(), entry.partition().values().get(index)));
            }
        }
        return null;
    }

    ColumnSource getColumnSource(ParquetFile file, MappedField field) {
        ColumnSource.Constant partitionValue = findPartitionValue(field);
        if (partitionValue != null) {
            return partitionValue;
        }
        FieldMapper mapper = new FieldMapper(
                file,
                IcebergFormat.NAME,
                child -> Objects.requireNonNullElse(
                                findPartitionValue(child), new ColumnSource.Constant(child.defaultValue()))
                        .value());
        if (!schemas.hasNameMapping() && !mapper.hasFieldIds()) {
            throw ParquetException.unsupported(
                    file.getStoredFile().location() + " has no field ids, and its Iceberg table has no "
                            + TableProperties.DEFAULT_NAME_MAPPING + " by which to match its columns");
        }
        return mapper.getColumnSource(field);
    }
}

package io.parquetjdbc.writer.copy;

import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation.LogicalTypeKind;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.SchemaElementField;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that the schemas of files allow their pages to be combined. */
final class SchemaCompatibility {
    private SchemaCompatibility() {}

    /** Throws unless the pages of {@code second} decode to the same values under the schema of {@code first}. */
    static void checkSameSchema(SourceFile first, SourceFile second) {
        List<String> names = getColumnNames(first);
        if (!names.equals(getColumnNames(second))) {
            throw IncompatibleFileErrors.of(
                    first, second, "the first has the columns " + names + ", and the second " + getColumnNames(second));
        }
        List<SchemaElement> left = first.getFile().getFooter().schema();
        List<SchemaElement> right = second.getFile().getFooter().schema();
        List<ThriftStruct> leftStructs = first.getMetadata().getStructs(FileMetadataField.SCHEMA);
        List<ThriftStruct> rightStructs = second.getMetadata().getStructs(FileMetadataField.SCHEMA);
        String columnName = "";
        if (left.get(0).childCount() != right.get(0).childCount()) {
            throw IncompatibleFileErrors.of(first, second, "one has a group without columns");
        }
        // Skip the root, whose name is irrelevant.
        for (int i = 1, remainingChildCount = 0; i < Math.min(left.size(), right.size()); i++) {
            columnName = remainingChildCount == 0 ? left.get(i).name() : columnName;
            String description = "column " + columnName
                    + (remainingChildCount == 0 ? "" : "'s field " + left.get(i).name());
            remainingChildCount += left.get(i).childCount() - (remainingChildCount == 0 ? 0 : 1);
            if (!describeElement(left.get(i)).equals(describeElement(right.get(i)))) {
                throw IncompatibleFileErrors.of(
                        first,
                        second,
                        description + " is " + describeElement(left.get(i)) + " in the first, and "
                                + describeElement(right.get(i)) + " in the second");
            } else if (hasConflictingAnnotations(leftStructs.get(i), rightStructs.get(i))) {
                throw IncompatibleFileErrors.of(
                        first, second, description + " has a different logical type in each file");
            }
        }
    }

    /** Whether the pages of {@code source} decode to the same values as pages of {@code target}, whatever its name. */
    static boolean haveSamePages(ParquetField source, ParquetField target) {
        if (!source.getType().equals(target.getType())
                || source.definitionLevel() != target.definitionLevel()
                || source.repetitionLevel() != target.repetitionLevel()
                || source.children().size() != target.children().size()) {
            return false;
        }
        ColumnDescriptor left = source.leaf();
        ColumnDescriptor right = target.leaf();
        if (left == null || right == null) {
            List<Integer> leafIndexes =
                    source.getLeaves().map(ColumnDescriptor::index).toList();
            return left == null
                    && right == null
                    && leafIndexes.equals(leafIndexes.stream().sorted().toList())
                    && IntStream.range(0, source.children().size())
                            .allMatch(i -> haveSamePages(
                                    source.children().get(i), target.children().get(i)));
        }
        return left.physicalType() == right.physicalType()
                && left.typeLength() == right.typeLength()
                && left.maxDefinitionLevel() == right.maxDefinitionLevel()
                && left.maxRepetitionLevel() == right.maxRepetitionLevel()
                && Objects.equals(left.semantics(), right.semantics())
                && (left.annotation().equals(right.annotation())
                        || (isRedundant(left.annotation(), left.physicalType())
                                && isRedundant(right.annotation(), right.physicalType())));
    }

    /** Whether {@code annotation} only restates {@code physicalType}. */
    private static boolean isRedundant(LogicalTypeAnnotation annotation, @Nullable PhysicalType physicalType) {
        return annotation.kind() == LogicalTypeKind.NONE
                || (annotation.kind() == LogicalTypeKind.SIGNED
                        && annotation.precision() == (physicalType == PhysicalType.INT64 ? 64 : 32));
    }

    private static List<String> getColumnNames(SourceFile source) {
        return source.getFile().getFields().stream().map(Field::name).toList();
    }

    /**
     * Formats every attribute of {@code element} that the reader uses, omitting annotations that only restate its
     * physical type.
     */
    private static String describeElement(SchemaElement element) {
        PhysicalType physicalType = element.physicalType();
        LogicalTypeAnnotation annotation = element.annotation();
        boolean isRedundant = isRedundant(annotation, physicalType);
        boolean hasParameters = annotation.precision() != 0 || annotation.scale() != 0;
        String nullability = element.isOptional() ? "optional " : "required ";
        return (element.isRepeated() ? "repeated " : nullability)
                + (physicalType == null ? "group of " + element.childCount() : physicalType)
                + (physicalType == PhysicalType.FIXED_LEN_BYTE_ARRAY ? "(" + element.typeLength() + ") " : " ")
                + element.name()
                + (isRedundant ? "" : " as " + annotation.kind())
                + (isRedundant || !hasParameters ? "" : "(" + annotation.precision() + "," + annotation.scale() + ")")
                + (element.fieldId() < 0 ? "" : " with id " + element.fieldId());
    }

    /**
     * Returns whether the annotations differ in ways that the reader ignores, such as JSON versus STRING, or coordinate
     * systems.
     */
    private static boolean hasConflictingAnnotations(ThriftStruct left, ThriftStruct right) {
        if (left.has(SchemaElementField.LOGICAL_TYPE) && right.has(SchemaElementField.LOGICAL_TYPE)) {
            return !left.getStruct(SchemaElementField.LOGICAL_TYPE)
                    .isSameAs(right.getStruct(SchemaElementField.LOGICAL_TYPE));
        }
        return left.has(SchemaElementField.CONVERTED_TYPE)
                && right.has(SchemaElementField.CONVERTED_TYPE)
                && left.getLong(SchemaElementField.CONVERTED_TYPE) != right.getLong(SchemaElementField.CONVERTED_TYPE);
    }

    /** Throws if both files have the same column name, ignoring case, or the same field id. */
    static void checkDisjoint(SourceFile first, SourceFile second) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(getColumnNames(first));
        for (String name : getColumnNames(second)) {
            if (names.contains(name)) {
                throw IncompatibleFileErrors.of(first, second, "both have a column named " + name);
            }
        }
        Set<Integer> ids = streamFieldIds(first).collect(Collectors.toSet());
        streamFieldIds(second).filter(ids::contains).findFirst().ifPresent(id -> {
            throw IncompatibleFileErrors.of(first, second, "both have a column with the field id " + id);
        });
    }

    private static Stream<Integer> streamFieldIds(SourceFile source) {
        return source.getFile().getFooter().schema().stream()
                .skip(1)
                .map(SchemaElement::fieldId)
                .filter(id -> id >= 0);
    }
}

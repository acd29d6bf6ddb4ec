package io.parquetjdbc.reader.column;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.convert.TypeWidening;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.variant.VariantAssembler;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a struct, list, map or variant column. Each node derives its structure from the repetition and definition
 * levels of its first leaf, and has one row for each entry of the nearest enclosing list.
 */
final class NestedColumnReader implements ColumnReader {
    private final ParquetField column;
    private final ColumnReaderContext readerContext;
    private final List<NestedLeafReader> leafReaders = new ArrayList<>();
    private final MemoryReservation variantMemory;
    private final Node root;
    private long batchBytes;

    private interface Node {
        FlatVector assemble();
    }

    /** The repetition and definition levels at which the nearest enclosing list starts an entry. */
    private record ListLevels(int repetitionLevel, int definitionLevel) {
        int computeEntryStartFlag(NestedLeafReader leafReader, int index) {
            return ~((repetitionLevel - leafReader.repetitionLevels[index])
                            | (leafReader.definitionLevels[index] - definitionLevel))
                    >>> 31;
        }
    }

    NestedColumnReader(ParquetField column, DataType type, ColumnReaderContext readerContext) {
        this.column = column;
        this.readerContext = readerContext;
        this.variantMemory = readerContext.context.reserve("decode a variant");
        this.root = createNode(column, type, new ListLevels(0, 0));
    }

    private Node createNode(ParquetField fileField, DataType type, ListLevels enclosingLevels) {
        ColumnDescriptor leaf = fileField.leaf();
        if (leaf != null) {
            NestedLeafReader reader = addLeafReader(leaf, type);
            return () -> reader.assembleValues(enclosingLevels.definitionLevel());
        } else if (fileField.constant() != null) {
            return createConstantNode(fileField, type, enclosingLevels);
        } else if (type.kind() == Kind.VARIANT) {
            DataType structType = DataType.nested(
                    Kind.STRUCT,
                    fileField.children().stream().map(ParquetField::field).toList());
            Node structNode = createNode(fileField, structType, enclosingLevels);
            VariantAssembler assembler =
                    new VariantAssembler(fileField, variantMemory, readerContext.context.typedVariantValues());
            return () -> assembler.assemble((StructVector) structNode.assemble());
        }
        int firstLeafIndex = leafReaders.size();
        ListLevels childLevels = type.kind() == Kind.STRUCT
                ? enclosingLevels
                : new ListLevels(fileField.repetitionLevel(), fileField.definitionLevel() + 1);
        @Nullable Node[] children = createChildNodes(fileField, type, childLevels);
        if (leafReaders.size() == firstLeafIndex) {
            ColumnDescriptor firstLeaf = fileField.getLeaves().findFirst().orElseThrow();
            addLeafReader(firstLeaf, firstLeaf.type());
        }
        NestedLeafReader leafReader = leafReaders.get(firstLeafIndex);
        ChildNodes childNodes = new ChildNodes(type, children);
        if (type.kind() == Kind.STRUCT) {
            StructVector structs = (StructVector) type.newVector();
            return () -> assembleStructs(structs, leafReader, enclosingLevels, fileField.definitionLevel(), childNodes);
        }
        ListVector lists = (ListVector) type.newVector();
        StructVector entries =
                type.kind() == Kind.MAP ? (StructVector) lists.elements().newFlat() : null;
        return () -> {
            FlatVector[] childVectors =
                    childNodes.assemble(computeListOffsets(lists, leafReader, enclosingLevels, childLevels));
            if (entries != null) {
                entries.reset(childVectors[0].size());
                entries.view(childVectors);
            }
            lists.view(entries != null ? entries : childVectors[0]);
            return lists;
        };
    }

    private Node createConstantNode(ParquetField fileField, DataType type, ListLevels enclosingLevels) {
        ColumnDescriptor levelsLeaf = fileField.getLeaves().findFirst().orElseThrow();
        NestedLeafReader leafReader = addLeafReader(levelsLeaf, levelsLeaf.type());
        FlatVector constant = Values.vectorOf(type, fileField.constant());
        LongVector structNulls = new LongVector();
        FlatVector values = type.newVector();
        return () -> {
            setSizeAndNulls(structNulls, leafReader, enclosingLevels, fileField.definitionLevel());
            values.gather(constant, new int[structNulls.size()], structNulls.size());
            values.addNulls(structNulls);
            return values;
        };
    }

    private NestedLeafReader addLeafReader(ColumnDescriptor leaf, DataType type) {
        leafReaders.add(new NestedLeafReader(leaf, type, readerContext));
        return leafReaders.get(leafReaders.size() - 1);
    }

    /**
     * Returns a node for each child of {@code type}, or null for a child that the file lacks or that contains only
     * nulls of another type.
     */
    private @Nullable Node[] createChildNodes(ParquetField fileField, DataType type, ListLevels enclosingLevels) {
        int[] fileChildIndexes = FieldNameMatcher.matchFields(
                type.children(),
                fileField.children().stream().map(ParquetField::field).toList());
        @Nullable Node[] children = new Node[fileChildIndexes.length];
        for (int i = 0; i < children.length; i++) {
            ParquetField child =
                    fileChildIndexes[i] < 0 ? null : fileField.children().get(fileChildIndexes[i]);
            if (child != null && TypeWidening.canRead(child.getType(), type.child(i))) {
                children[i] = createNode(child, type.child(i), enclosingLevels);
            }
        }
        return children;
    }

    /** The children of one node. */
    private static final class ChildNodes {
        private final @Nullable Node[] nodes;
        private final FlatVector[] vectors;

        ChildNodes(DataType type, @Nullable Node[] nodes) {
            this.nodes = nodes;
            this.vectors = type.children().stream()
                    .map(field -> field.type().newVector())
                    .toArray(FlatVector[]::new);
        }

        FlatVector[] assemble(int size) {
            for (int i = 0; i < nodes.length; i++) {
                Node node = nodes[i];
                if (node != null) {
                    vectors[i] = node.assemble();
                } else if (vectors[i].size() != size) {
                    vectors[i].reset(0);
                    vectors[i].appendNulls(size);
                }
                if (vectors[i].size() != size) {
                    throw ParquetException.corrupt("the levels of a nested column are inconsistent: child " + i
                            + " has " + vectors[i].size() + " values, expected " + size);
                }
            }
            return vectors;
        }
    }

    private static FlatVector assembleStructs(
            StructVector structs,
            NestedLeafReader leafReader,
            ListLevels enclosingLevels,
            int definitionLevel,
            ChildNodes childNodes) {
        setSizeAndNulls(structs, leafReader, enclosingLevels, definitionLevel);
        structs.view(childNodes.assemble(structs.size()));
        return structs;
    }

    /** Sets the size and the null flags of {@code vector} from the levels, and leaves capacity for one more row. */
    private static void setSizeAndNulls(
            FlatVector vector, NestedLeafReader leafReader, ListLevels enclosingLevels, int definitionLevel) {
        vector.reset(leafReader.levelCount + 1);
        byte[] nulls = vector.writableNulls();
        int rowCount = 0;
        int anyNull = 0;
        for (int i = 0; i < leafReader.levelCount; i++) {
            int startsEntry = enclosingLevels.computeEntryStartFlag(leafReader, i);
            int isNull = startsEntry & ((leafReader.definitionLevels[i] - definitionLevel) >>> 31);
            nulls[rowCount] = (byte) isNull;
            anyNull |= isNull;
            rowCount += startsEntry;
        }
        if (anyNull == 0) {
            vector.reset(rowCount);
        }
        vector.truncate(rowCount);
    }

    /** Sets the start and length of each list, and returns the total number of elements. */
    private static int computeListOffsets(
            ListVector lists, NestedLeafReader leafReader, ListLevels enclosingLevels, ListLevels listLevels) {
        setSizeAndNulls(lists, leafReader, enclosingLevels, listLevels.definitionLevel() - 1);
        int[] starts = lists.starts();
        int elementCount = 0;
        for (int i = 0, row = 0; i < leafReader.levelCount; i++) {
            starts[row] = elementCount;
            row += enclosingLevels.computeEntryStartFlag(leafReader, i);
            elementCount += listLevels.computeEntryStartFlag(leafReader, i);
        }
        starts[lists.size()] = elementCount;
        int[] lengths = lists.lengths();
        for (int row = 0; row < lists.size(); row++) {
            lengths[row] = starts[row + 1] - starts[row];
        }
        return elementCount;
    }

    @Override
    public boolean canRead(ParquetField other) {
        return column.equals(other);
    }

    @Override
    public void open(ParquetFileHandle fileHandle, RowGroup rowGroup, ParquetField sameColumn) {
        leafReaders.forEach(leafReader -> leafReader.open(fileHandle, rowGroup));
    }

    @Override
    public @Nullable FlatVector readDictionary() {
        return null;
    }

    @Override
    public Vector read(RowSelection rows, long maxBytes) {
        int count = rows.count();
        batchBytes = 0;
        for (NestedLeafReader leafReader : leafReaders) {
            long leafBytes = Math.max(maxBytes - batchBytes, maxBytes / leafReaders.size());
            count = leafReader.bufferRows(rows.getPrefix(count), leafBytes);
            if (count <= 0) {
                throw ParquetException.corrupt("the repetition levels do not start a row at row " + rows.getRow(0));
            }
            batchBytes += leafReader.getBatchBytes();
        }
        for (NestedLeafReader leafReader : leafReaders) {
            leafReader.takeRows(count);
        }
        FlatVector values = root.assemble();
        if (values.size() != count) {
            throw ParquetException.corrupt(
                    "the repetition and definition levels describe " + values.size() + " rows, expected " + count);
        }
        return values;
    }

    @Override
    public long getBatchBytes() {
        return batchBytes;
    }

    @Override
    public void close() {
        leafReaders.forEach(NestedLeafReader::close);
        variantMemory.close();
    }
}

package io.parquetjdbc.tests.fuzz;

import com.google.common.primitives.Bytes;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.reader.variant.VariantAssembler;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.StructVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fuzzes variant decoding. Input: one byte for the metadata length, the metadata, and the value. */
final class VariantTarget implements Target {
    private final ParquetField column;

    VariantTarget(Path directory) throws IOException {
        byte[] file = SeedFiles.writeSeed(directory, new Fixture(SeedFiles.VARIANT), id -> List.of());
        column = SchemaReader.readColumns(Footer.parse(SeedFiles.extractFooter(file)))
                .get(0);
    }

    /** Returns an object, and a primitive of each type. */
    @Override
    public List<byte[]> seeds() {
        return Stream.concat(
                        Stream.of(SeedFiles.VARIANT_OBJECT),
                        IntStream.rangeClosed(0, 20)
                                .mapToObj(type -> Arrays.copyOf(new byte[] {(byte) (type << 2), 2}, 18)))
                .map(value -> Bytes.concat(
                        new byte[] {(byte) SeedFiles.VARIANT_NAMES.length}, SeedFiles.VARIANT_NAMES, value))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        return input.length > 0
                && FuzzAssertions.parseInStaleBuffers(fill -> {
                    int valueOffset = Math.min(input.length, 1 + (input[0] & 0xFF));
                    StructVector group = new StructVector(
                            createPaddedVector(Arrays.copyOfRange(input, 1, valueOffset), fill),
                            createPaddedVector(Arrays.copyOfRange(input, valueOffset, input.length), fill));
                    group.extend(1);
                    try (QueryContext context = QueryContext.standalone()) {
                        return new VariantAssembler(
                                        column, context.reserve("decode a variant"), context.typedVariantValues())
                                .assemble(group)
                                .string(0);
                    }
                });
    }

    private static BytesVector createPaddedVector(byte[] bytes, int fill) {
        BytesVector vector = new BytesVector();
        vector.append(FuzzAssertions.padInput(bytes, fill));
        vector.lengths()[0] = bytes.length;
        return vector;
    }
}

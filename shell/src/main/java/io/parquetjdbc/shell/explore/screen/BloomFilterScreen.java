package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.List;
import java.util.Locale;

/** The size and occupancy of a column chunk's Bloom filter. */
record BloomFilterScreen(ChunkReference chunk) implements Screen {
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("Property", 20, 0), GridColumn.ofNumber("Value", 1), GridColumn.ofGraph("", 10, 2));

    private record Property(String name, String value, Cell graph, String explanation) {}

    @Override
    public String getName() {
        return "Bloom filter";
    }

    @Override
    public Listing createListing(View view) {
        List<Row> filters = chunk.readRows(view.queries(), "parquet_bloom_filters");
        if (filters.isEmpty()) {
            return Listing.ofMessage("This column chunk has no usable Bloom filter.");
        }
        Row filter = filters.getFirst();
        long bitCount = filter.getLong("size") * Byte.SIZE;
        long setBitCount = filter.getLong("num_set_bits");
        double falsePositiveRate = Double.parseDouble(filter.getText("false_positive_rate"));
        List<Property> properties = List.of(
                new Property(
                        "Offset",
                        Quantities.formatCount(filter.getLong("file_offset")),
                        Cell.EMPTY,
                        "The position of the filter's header in the file"),
                new Property(
                        "Size",
                        Quantities.formatBytes(filter.getLong("size")),
                        Cell.EMPTY,
                        Quantities.formatCount(bitCount, "bit")),
                new Property(
                        "Set bits",
                        Quantities.formatPercentage(setBitCount, bitCount),
                        Cell.ofBar(setBitCount, bitCount, Style.COMPRESSION),
                        Quantities.formatCount(setBitCount) + " of " + Quantities.formatCount(bitCount, "bit")),
                new Property(
                        "False positive rate",
                        String.format(Locale.ROOT, "%.3f%%", 100 * falsePositiveRate),
                        new Cell.Bar(falsePositiveRate, Style.RANGE),
                        "The probability that the filter accepts a value that the chunk does not contain"));
        return Listing.of(
                COLUMNS,
                view.filter(properties, Property::name),
                property -> new Item(
                        List.of(Cell.of(property.name()), Cell.of(property.value()), property.graph()),
                        property.explanation(),
                        null));
    }
}

package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The schema of a file, as a tree. Search results are listed by path. */
record SchemaScreen(FileReference file) implements Screen {
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("Field", 22, 0),
            GridColumn.ofText("SQL type", 12, 1),
            GridColumn.ofText("Physical", 10, 2),
            GridColumn.ofText("Logical", 9, 3),
            GridColumn.ofText("Repetition", 10, 4));

    private record Element(Row row, String treePrefix, FileReference.@Nullable Leaf leaf) {}

    @Override
    public String getName() {
        return "Schema";
    }

    @Override
    public Listing createListing(View view) {
        return Listing.of(
                COLUMNS,
                view.filter(readElements(view), element -> element.row().getText("path")),
                element -> {
                    Row row = element.row();
                    FileReference.Leaf leaf = element.leaf();
                    String physicalType = row.getText("type")
                            + (row.findText("type_length") == null ? "" : "(" + row.getText("type_length") + ")");
                    return new Item(
                            List.of(
                                    view.searchText().isEmpty()
                                            ? Cell.of(
                                                    element.treePrefix() + row.getText("name"),
                                                    leaf == null ? Style.STRONG : Style.PLAIN)
                                            : new Cell.PathText(row.getText("path")),
                                    Cell.of(row.findText("sql_type"), Style.TYPE),
                                    Cell.of(physicalType),
                                    Cell.of(row.findText("logical_type")),
                                    Cell.of(row.getText("repetition_type").toLowerCase(Locale.ROOT), Style.MUTED)),
                            row.getText("path")
                                    + (row.findText("field_id") == null ? "" : ", field id " + row.getText("field_id"))
                                    + "\n"
                                    + (leaf == null
                                            ? "A group of "
                                                    + Quantities.formatCount(row.getLong("num_children"), "field")
                                            : leaf.sqlType() + " stored as " + physicalType),
                            leaf == null ? null : () -> file.createColumnNode(leaf));
                });
    }

    private List<Element> readElements(View view) {
        Iterator<FileReference.Leaf> leaves = file.readLeaves(view.queries()).iterator();
        List<Element> elements = new ArrayList<>();
        // For each open group, from the outermost, the number of its children that have not been listed.
        List<Long> remainingCounts = new ArrayList<>();
        for (Row row : file.readSchema(view.queries())) {
            while (!remainingCounts.isEmpty() && remainingCounts.getLast() == 0) {
                remainingCounts.removeLast();
            }
            StringBuilder prefix = new StringBuilder();
            if (!remainingCounts.isEmpty()) {
                long siblingCount = remainingCounts.removeLast() - 1;
                remainingCounts.forEach(
                        count -> prefix.append(count > 0 ? view.theme().selectGlyph("│ ", "| ") : "  "));
                prefix.append(
                        siblingCount > 0
                                ? view.theme().selectGlyph("├ ", "+ ")
                                : view.theme().selectGlyph("└ ", "` "));
                remainingCounts.add(siblingCount);
            }
            elements.add(new Element(row, prefix.toString(), row.findText("type") == null ? null : leaves.next()));
            remainingCounts.add(row.getLong("num_children"));
        }
        return elements;
    }
}

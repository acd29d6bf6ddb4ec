package io.parquetjdbc.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link TableFormat} to {@link TableConvention}. The first use of this class scans the class path. */
record RegisteredFormat(TableFormat format) implements TableConvention {
    private static final List<RegisteredFormat> ALL =
            ServiceLoader.load(TableFormat.class, TableFormat.class.getClassLoader()).stream()
                    .map(provider -> new RegisteredFormat(provider.get()))
                    // A UniForm table is both Delta and Iceberg, and its Iceberg metadata can lag.
                    .sorted(Comparator.comparing(registered -> registered.format.getName()))
                    .toList();

    /** Returns the format whose marker is among {@code entries}, or null. */
    static @Nullable RegisteredFormat findByMarker(List<FileTreeNode> entries) {
        return ALL.stream()
                .filter(registered -> entries.stream().anyMatch(registered::isMarker))
                .findFirst()
                .orElse(null);
    }

    @Override
    public boolean isMarker(FileTreeNode entry) {
        return entry.isDirectory() && format.isMarker(entry.asDirectory(), entry.getContext());
    }

    @Override
    public String getDescription() {
        return (format.getName().matches("[AEIOU].*") ? "an " : "a ") + format.getName() + " table";
    }

    @Override
    public void requireReadable(FileTreeNode directory) {
        throw UnreadableFormat.createPlainReadError(directory, getDescription(), "can be read only as a whole");
    }
}

package io.parquetjdbc.writer.copy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.WriterVersion;
import io.parquetjdbc.writer.format.FooterWriter;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the {@code created_by} of a combined file, which readers use to handle a writer's bugs and conventions. */
final class WriterNames {
    /** The key under which parquet-java's rewriter lists the writers of its inputs, one on each line. */
    static final String ORIGINAL_WRITERS_KEY = "original.created.by";

    private WriterNames() {}

    /**
     * Returns a {@code created_by} under which every source is read as before. Throws {@link ParquetException} if there
     * is none.
     */
    static String chooseCreatedBy(List<SourceFile> sources) {
        SourceFile first = sources.getFirst();
        for (SourceFile source : sources) {
            if (!listWriterBugs(source).equals(listWriterBugs(first))) {
                throw createMismatchError(first, source, "readers work around different bugs of their writers");
            }
        }
        SourceFile int96Source = findInt96Source(sources);
        boolean hasBugs = hasBugs(first);
        if (int96Source != null && (hasBugs || isParquetMr(int96Source))) {
            return int96Source.getCreatedBy();
        }
        boolean sameWriter =
                sources.stream().allMatch(source -> source.getCreatedBy().equals(first.getCreatedBy()));
        return sameWriter || hasBugs ? first.getCreatedBy() : FooterWriter.CREATED_BY;
    }

    /** The first source with an INT96 column. Hive converts the zone of INT96 values only if parquet-mr wrote them. */
    private static @Nullable SourceFile findInt96Source(List<SourceFile> sources) {
        List<SourceFile> int96Sources = sources.stream()
                .filter(source ->
                        source.getLeaves().stream().anyMatch(leaf -> leaf.physicalType() == PhysicalType.INT96))
                .toList();
        for (SourceFile source : int96Sources) {
            if (isParquetMr(source) != isParquetMr(int96Sources.getFirst())) {
                throw createMismatchError(
                        int96Sources.getFirst(),
                        source,
                        "Hive reads the INT96 timestamps of their writers in different zones");
            }
        }
        return int96Sources.isEmpty() ? null : int96Sources.getFirst();
    }

    /** Whether readers must know the writer of {@code source} to read its pages or statistics correctly. */
    static boolean hasBugs(SourceFile source) {
        return listWriterBugs(source).contains(true);
    }

    static boolean isParquetMr(SourceFile source) {
        return source.getCreatedBy().startsWith("parquet-mr");
    }

    /**
     * Returns a flag for each writer bug that a combined file inherits. The incorrect statistics of Polars and old
     * Arrow are removed instead.
     */
    private static List<Boolean> listWriterBugs(SourceFile source) {
        WriterVersion writer = source.getFile().getFooter().writerVersion();
        return List.of(
                writer.corruptsBinaryBounds(),
                writer.ignoresUnsignedOrder(),
                writer.carriesPrefixAcrossPages(),
                writer.alwaysCompressesPages());
    }

    private static ParquetException createMismatchError(SourceFile first, SourceFile second, String reason) {
        return IncompatibleFileErrors.of(
                first, second, reason + ", \"" + first.getCreatedBy() + "\" and \"" + second.getCreatedBy() + "\"");
    }

    /** The distinct writers of the pages of {@code sources}, one on each line. */
    static String listOriginalWriters(List<SourceFile> sources) {
        return sources.stream()
                .flatMap(source -> source.getKeyValues()
                        .getOrDefault(ORIGINAL_WRITERS_KEY, source.getCreatedBy())
                        .lines())
                .distinct()
                .collect(Collectors.joining("\n"));
    }
}

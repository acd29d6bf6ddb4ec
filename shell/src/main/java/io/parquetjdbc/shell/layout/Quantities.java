package io.parquetjdbc.shell.layout;

import java.util.List;
import java.util.Locale;

/** Formats counts, sizes and ratios, independently of the locale. */
public final class Quantities {
    private static final List<String> BYTE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

    private Quantities() {}

    public static String formatCount(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns {@code count} followed by {@code singularNoun} or its regular plural. */
    public static String formatCount(long count, String singularNoun) {
        return formatCount(count) + " " + singularNoun + (count == 1 ? "" : "s");
    }

    public static String formatBytes(long byteCount) {
        double value = byteCount;
        int unitIndex = 0;
        for (; value >= 999.95; unitIndex++) {
            value /= 1000;
        }
        return String.format(Locale.ROOT, unitIndex == 0 ? "%.0f %s" : "%.1f %s", value, BYTE_UNITS.get(unitIndex));
    }

    public static String formatPercentage(long part, long total) {
        return String.format(Locale.ROOT, "%.1f%%", total > 0 ? 100.0 * part / total : 0);
    }

    public static String formatRatio(long uncompressedBytes, long compressedBytes) {
        return compressedBytes > 0
                ? String.format(Locale.ROOT, "%.1fx", (double) uncompressedBytes / compressedBytes)
                : "";
    }
}

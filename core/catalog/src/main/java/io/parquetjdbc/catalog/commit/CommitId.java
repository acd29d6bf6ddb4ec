package io.parquetjdbc.catalog.commit;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a commit, its protocol files and its part files. Ids increase with time, so rows are read in write order.
 *
 * @param value a timestamp, a random number, and the suffix of the {@link Kind}
 */
record CommitId(String value) implements Comparable<CommitId> {
    static final String PROTOCOL_PREFIX = "_parquet-jdbc-";
    static final String PART_PREFIX = "part-";

    private static final String ID_STEM = "\\d{8}-\\d{6}-\\d{6}-[\\da-f]{8}-";
    private static final String JOURNALED_ID = "(" + ID_STEM + "[ax])";
    private static final Pattern SINGLE_PART_FILE = Pattern.compile(PART_PREFIX + ID_STEM + "s\\d+\\..*");
    /** A rewritten file has the stem of the original's name before the id, so that it keeps its position in the table. */
    private static final Pattern PART_FILE = Pattern.compile(PART_PREFIX + "(?:[^.]*-)?" + JOURNALED_ID + "\\d+\\..*");

    private static final Pattern REWRITTEN_STEM = Pattern.compile("(" + PART_PREFIX + ".*)-" + JOURNALED_ID + "\\d+");

    /** Leaves room for an id within the 255 bytes of a file name. */
    private static final int MAX_REWRITABLE_NAME_BYTES = 200;

    private static final Pattern PROTOCOL_FILE = Pattern.compile(PROTOCOL_PREFIX + JOURNALED_ID + "\\.\\w+");
    private static final AtomicLong LAST_MICROS = new AtomicLong();

    private enum Kind {
        /** Adds one part file, and so needs no journal. */
        SINGLE_FILE("s"),
        /** Only adds part files, so a reader may ignore all of them while the commit runs. */
        APPEND("a"),
        /** Creates, replaces or deletes a path that another writer may also claim. */
        EXCLUSIVE("x");

        private final String suffix;

        Kind(String suffix) {
            this.suffix = suffix;
        }
    }

    /** A holder class, so that readers of other writers' tables never initialize the formatter. */
    private static final class Timestamps {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSSSSS", Locale.ROOT)
                .withZone(ZoneOffset.UTC);
    }

    static CommitId create(boolean isExclusive, boolean isSingleFile) {
        Kind appendKind = isSingleFile ? Kind.SINGLE_FILE : Kind.APPEND;
        Kind kind = isExclusive ? Kind.EXCLUSIVE : appendKind;
        long micros = LAST_MICROS.accumulateAndGet(
                ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()), (last, now) -> Math.max(last + 1, now));
        return new CommitId(Timestamps.FORMAT.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)) + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()) + "-" + kind.suffix);
    }

    /** Returns the id of the journaled commit that wrote the part file {@code name}, or null for any other name. */
    static @Nullable CommitId fromPartFile(String name) {
        return name.startsWith(PART_PREFIX) ? parseId(PART_FILE, name) : null;
    }

    /** Whether {@code name} is that of a part file that this driver wrote, with or without a journal. */
    static boolean isOwnPartFile(String name) {
        return fromPartFile(name) != null
                || (name.startsWith(PART_PREFIX)
                        && SINGLE_PART_FILE.matcher(name).matches());
    }

    /** Returns the id of the commit that owns the journal, outcome or lease file {@code name}, or null for any other name. */
    static @Nullable CommitId fromProtocolFile(String name) {
        return name.startsWith(PROTOCOL_PREFIX) ? parseId(PROTOCOL_FILE, name) : null;
    }

    private static @Nullable CommitId parseId(Pattern pattern, String name) {
        Matcher matcher = pattern.matcher(name);
        return matcher.matches() ? new CommitId(matcher.group(1)) : null;
    }

    boolean isExclusive() {
        return value.endsWith(Kind.EXCLUSIVE.suffix);
    }

    String getPartFileName(int index, String extension) {
        return String.format(Locale.ROOT, "%s%s%07d%s", PART_PREFIX, value, index, extension);
    }

    /** Whether {@code name} is that of a part file, whose replacement can get a new name. */
    static boolean isRenamedOnRewrite(String name) {
        return name.startsWith(PART_PREFIX)
                && name.getBytes(StandardCharsets.UTF_8).length <= MAX_REWRITABLE_NAME_BYTES;
    }

    /** Returns the name for the replacement of the part file {@code originalName}, which sorts in the same position. */
    String getRewrittenFileName(int index, String originalName) {
        int dotIndex = originalName.indexOf('.');
        String stem = dotIndex < 0 ? originalName : originalName.substring(0, dotIndex);
        Matcher rewrittenStem = REWRITTEN_STEM.matcher(stem);
        return (rewrittenStem.matches() ? rewrittenStem.group(1) : stem) + "-" + value + index
                + (dotIndex < 0 ? ".parquet" : originalName.substring(dotIndex));
    }

    String getJournalName() {
        return PROTOCOL_PREFIX + value + ".journal";
    }

    String getOutcomeName() {
        return PROTOCOL_PREFIX + value + ".outcome";
    }

    String getLeaseName() {
        return PROTOCOL_PREFIX + value + ".lease";
    }

    @Override
    public int compareTo(CommitId other) {
        return value.compareTo(other.value);
    }
}

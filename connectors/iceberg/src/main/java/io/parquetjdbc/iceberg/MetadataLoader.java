package io.parquetjdbc.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableSleep;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.TableMetadata;

/** Finds and caches the current metadata file of a table without a catalog: the one with the highest version. {@code version-hint.text} can be stale, so it is not read. */
final class MetadataLoader {
    /** Matches {@code v7} and {@code 00007-uuid}, but not the bare UUID under which a Hadoop catalog writes a file before it renames it. */
    private static final Pattern VERSIONED_NAME = Pattern.compile(
            "(?!\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.)v?(\\d+)(?:-[^.]+)?(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");

    private static final int MAX_ATTEMPTS = 10;
    private static final long FIRST_BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final int READ_AHEAD_BYTES = 8 << 20;
    private static final int GZIP_FIRST_BYTE = 0x1F;

    private static final SharedMetadataCache<StoredFile, ParsedMetadata> CACHE =
            new SharedMetadataCache<>(8, ParsedMetadata::retainedBytes);

    private record ParsedMetadata(TableMetadata metadata, long retainedBytes) {}

    private MetadataLoader() {}

    static TableMetadata loadLatest(TableRoot root) {
        Directory directory = root.getSubdirectory(IcebergFormat.METADATA_DIRECTORY);
        QueryContext context = root.getContext();
        for (int attempt = 1; ; attempt++) {
            StoredFile file = findLatestFile(directory, context);
            try {
                return loadFile(file, context);
            } catch (ParquetException e) {
                if (attempt == MAX_ATTEMPTS || !mayBeConcurrentWrite(file, e)) {
                    throw e;
                }
                // Falling back to an older version would silently drop the last commit of a corrupt table.
                CancellableSleep.sleepNanos(FIRST_BACKOFF_NANOS << (attempt - 1), context::checkCancelled);
                // A new handle, so that the directory is listed again.
                directory = directory.resolve(List.of());
            }
        }
    }

    /** A writer deletes old files after a commit. With a catalog it writes a local file under its final name, which starts with a digit. */
    private static boolean mayBeConcurrentWrite(StoredFile file, ParquetException failure) {
        return switch (failure.code()) {
            case FILE_CHANGED, FILE_NOT_FOUND -> true;
            case CORRUPT_FILE -> !file.isRemote() && !file.name().startsWith("v");
            default -> false;
        };
    }

    private static StoredFile findLatestFile(Directory directory, QueryContext context) {
        List<StorageEntry> entries = directory.list(context);
        InputSizeLimit.LISTED_FILES.check(entries.size());
        BigInteger highestVersion = BigInteger.ZERO;
        List<StoredFile> latestFiles = new ArrayList<>();
        for (StorageEntry entry : entries) {
            Matcher matcher = VERSIONED_NAME.matcher(entry.name());
            if (entry instanceof StoredFile file && matcher.matches()) {
                BigInteger version = new BigInteger(matcher.group(1));
                if (version.compareTo(highestVersion) > 0) {
                    highestVersion = version;
                    latestFiles.clear();
                }
                if (version.equals(highestVersion)) {
                    latestFiles.add(file);
                }
            }
        }
        if (latestFiles.isEmpty()) {
            throw ParquetException.unsupported(
                    "No metadata file in " + directory.location()
                            + " has a version number in its name, such as v1.metadata.json, so only the Iceberg table's catalog knows the current one");
        } else if (latestFiles.size() > 1) {
            throw ParquetException.unsupported(
                    "The Iceberg metadata files " + latestFiles.get(0).name() + " and "
                            + latestFiles.get(1).name() + " in " + directory.location()
                            + " both have the highest version, " + highestVersion
                            + ". Only the table's catalog knows which one was committed: connect to it, or remove the other file");
        }
        return latestFiles.getFirst();
    }

    private static TableMetadata loadFile(StoredFile file, QueryContext context) {
        String subject = "the Iceberg metadata file " + file.location();
        ParsedMetadata parsed = CACHE.getOrLoad(
                file, () -> IcebergErrors.translateErrors(subject, () -> parseFile(file, context)), context);
        CACHE.pin(file, parsed, "retain " + subject, context);
        return parsed.metadata();
    }

    private static ParsedMetadata parseFile(StoredFile file, QueryContext context) throws IOException {
        AtomicLong treeBytes = new AtomicLong();
        try (MetadataReservation memory = new MetadataReservation("parse the metadata of an Iceberg table");
                FileRangeInputStream fileInput =
                        new FileRangeInputStream(file, 0, file.size(), READ_AHEAD_BYTES, context);
                InputStream input = decompressIfGzip(fileInput)) {
            JsonNode json = MetadataParser.readJson(input, bytes -> {
                context.checkCancelled();
                // The tree and the metadata exist together, and have about the same size.
                memory.add(2 * bytes, context);
                treeBytes.addAndGet(bytes);
            });
            return new ParsedMetadata(MetadataParser.convertTree(json), treeBytes.get());
        }
    }

    private static InputStream decompressIfGzip(InputStream input) throws IOException {
        InputStream buffered = new BufferedInputStream(input);
        buffered.mark(1);
        boolean isGzip = buffered.read() == GZIP_FIRST_BYTE;
        buffered.reset();
        return isGzip ? new GZIPInputStream(buffered) : buffered;
    }
}

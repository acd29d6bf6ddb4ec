package io.parquetjdbc.config;

import static io.parquetjdbc.storage.ConnectionOption.ofFlag;
import static io.parquetjdbc.storage.ConnectionOption.ofString;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.FileStorageProvider;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageProvider;
import io.parquetjdbc.storage.StorageProviders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares and parses the options that apply to any location. Each method throws if an option that it reads is invalid. */
public final class SessionOptions {
    private static final ConnectionOption WRITABLE = ofFlag("writable", "Allows statements that write files.");
    private static final ConnectionOption ALLOWED_LOCATIONS = ofString(
            "allowedLocations",
            "Comma-separated list of additional directories, prefixes or URLs that SQL may access by absolute path.");
    private static final ConnectionOption THREADS =
            ofString("threads", "Workers for one query. The default is all cores.");
    private static final ConnectionOption MEMORY_LIMIT = ofString(
            "memoryLimit",
            "Heap for this connection's queries, such as 512MB. By default all connections share half the heap.");
    private static final ConnectionOption SPILL_DIRECTORY = ofString(
            "spillDirectory",
            "Directory to which queries spill data that exceeds the memory limit. The default is the JVM's temporary directory.");
    private static final ConnectionOption TIME_ZONE = ofString(
            "timeZone",
            "The zone in which instants are printed, split into fields and converted to or from wall-clock values. The default is the JVM's.");
    private static final ConnectionOption BINARY_AS_TEXT =
            ofFlag("binaryAsText", "Reads unannotated binary as text, as Impala and old Hive wrote it.");

    private static final ConnectionOption ENCRYPTION_KEYS = ConnectionOption.ofSecret(
            "encryptionKeys",
            "Comma-separated list of the keys of encrypted Parquet files, each as id:key with the key in Base64.");
    private static final ConnectionOption AAD_PREFIX =
            ofString("aadPrefix", "The AAD prefix of encrypted Parquet files that do not store theirs.");

    private static final List<ConnectionOption> OPTIONS = List.of(
            WRITABLE,
            ALLOWED_LOCATIONS,
            THREADS,
            MEMORY_LIMIT,
            SPILL_DIRECTORY,
            TIME_ZONE,
            BINARY_AS_TEXT,
            ENCRYPTION_KEYS,
            AAD_PREFIX);

    /** The property whose value is an application-supplied {@link EngineContext}. */
    private static final String ENGINE_CONTEXT = "engineContext";

    /** The property whose value is an application-supplied {@link io.parquetjdbc.crypto.KeyLookup}. */
    public static final String KEY_LOOKUP = "keyLookup";

    private static final int MAX_THREADS = 1024;
    private static final Pattern SIZE_PATTERN = Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d+)?) ?([kmgt]?)i?b?");

    private final OptionValues values;
    private final EngineContext engine;
    private final FileStorageProvider localStorage;

    /** Relative paths in locations and options are resolved against {@code baseDirectory}. */
    public SessionOptions(OptionValues values, Path baseDirectory) {
        this.values = values;
        this.engine = values.getObject(ENGINE_CONTEXT) instanceof EngineContext suppliedEngine
                ? suppliedEngine
                : EngineContext.getDefault();
        this.localStorage = new FileStorageProvider(baseDirectory);
    }

    /** Returns the shared options, then {@code callerOptions}, then those of the storage providers, without duplicate keys. */
    public static List<ConnectionOption> listOptions(List<ConnectionOption> callerOptions) {
        Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return Stream.of(OPTIONS, callerOptions, StorageProviders.listOptions())
                .flatMap(List::stream)
                .filter(option -> keys.add(option.key()))
                .toList();
    }

    /** Looks {@code key} up in {@link #listOptions}. The storage providers are loaded only if no other option has it. */
    public static @Nullable ConnectionOption findOption(String key, List<ConnectionOption> callerOptions) {
        ConnectionOption option = findByKey(OPTIONS, key);
        if (option == null) {
            option = findByKey(callerOptions, key);
        }
        return option != null ? option : findByKey(StorageProviders.listOptions(), key);
    }

    /** Like {@link #findOption}, but throws with a suggestion if {@code key} is unknown. */
    public static ConnectionOption getOption(String key, List<ConnectionOption> callerOptions) {
        ConnectionOption option = findOption(key, callerOptions);
        if (option == null) {
            List<String> keys = listOptions(callerOptions).stream()
                    .map(ConnectionOption::key)
                    .toList();
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "There is no option named " + key + IdentifierMatcher.formatSuggestion(key, keys));
        }
        return option;
    }

    private static @Nullable ConnectionOption findByKey(List<ConnectionOption> options, String key) {
        for (ConnectionOption option : options) {
            if (option.key().equalsIgnoreCase(key)) {
                return option;
            }
        }
        return null;
    }

    /** Opens the catalog at {@code location}. Throws if that or an allowed location does not exist. */
    public Catalog openCatalog(String location) {
        List<Catalog.RootResolver> allowedLocations = new ArrayList<>();
        String allowedPaths = values.getString(ALLOWED_LOCATIONS);
        for (String path : allowedPaths == null ? new String[0] : allowedPaths.split(",", -1)) {
            if (!path.isBlank()) {
                allowedLocations.add(openLocation(path.strip(), /* isAllowedLocation= */ true));
            }
        }
        return new Catalog(
                openLocation(location, /* isAllowedLocation= */ false),
                List.copyOf(allowedLocations),
                values.getFlag(BINARY_AS_TEXT),
                getZone());
    }

    private Catalog.RootResolver openLocation(String location, boolean isAllowedLocation) {
        StorageProvider provider =
                FileStorageProvider.hasRemoteScheme(location) ? StorageProviders.findProvider(location) : null;
        try (QueryContext context = new QueryContext(ExecutionConfig.of(engine), new CancellationToken(null))) {
            // The local provider rejects a scheme that no other provider supports.
            StorageProvider storage = provider != null ? provider : localStorage;
            return (isAllowedLocation
                            ? storage.openAllowedLocation(location, values, isWritable(), context)
                            : storage.open(location, values, isWritable(), context))::apply;
        }
    }

    public boolean isWritable() {
        return values.getFlag(WRITABLE);
    }

    public ZoneId getZone() {
        String value = values.getString(TIME_ZONE);
        try {
            return value == null ? ZoneId.systemDefault() : ZoneId.of(value);
        } catch (DateTimeException e) {
            throw TIME_ZONE.newInvalidValueError("a zone such as UTC, Europe/Berlin or +02:00");
        }
    }

    /** Each call creates a separate memory pool if {@code memoryLimit} is set. */
    public ExecutionConfig createExecutionConfig() {
        return new ExecutionConfig(
                engine, getThreadCount(), createMemoryPool(), getSpillDirectory(), Set.of(), createKeyring());
    }

    private @Nullable Keyring createKeyring() {
        String keys = values.getString(ENCRYPTION_KEYS);
        Object keyLookup = values.getObject(KEY_LOOKUP);
        return keys == null && keyLookup == null ? null : Keyring.of(keys, keyLookup, values.getString(AAD_PREFIX));
    }

    private int getThreadCount() {
        String value = values.getString(THREADS);
        return value == null ? engine.getScheduler().getThreadCount() : parseThreadCount(value);
    }

    /** Parses a value of the option {@code threads}. */
    public static int parseThreadCount(String value) {
        if (!value.matches("[1-9]\\d{0,3}") || Integer.parseInt(value) > MAX_THREADS) {
            throw THREADS.newInvalidValueError("an integer from 1 to " + MAX_THREADS);
        }
        return Integer.parseInt(value);
    }

    private MemoryPool createMemoryPool() {
        String value = values.getString(MEMORY_LIMIT);
        return value == null ? engine.getMemoryPool() : createMemoryPool(engine, value);
    }

    /** Returns the bytes of a size such as {@code 512MB}, in units of 1024, or 0 if {@code value} is not one. */
    public static double parseByteSize(String value) {
        Matcher size = SIZE_PATTERN.matcher(value.strip());
        return size.matches()
                ? Math.scalb(
                        Double.parseDouble(size.group(1)),
                        10 * " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)))
                : 0;
    }

    /** Creates a pool in {@code engine} for a value of the option {@code memoryLimit}. */
    public static MemoryPool createMemoryPool(EngineContext engine, String value) {
        double bytes = parseByteSize(value);
        if (bytes < 1) {
            throw MEMORY_LIMIT.newInvalidValueError("a size such as 512MB or 2GB");
        }
        // A limit above the available heap would not prevent an OutOfMemoryError.
        return engine.getMemoryPool()
                .createChild((long) Math.min(bytes, 0.8 * Runtime.getRuntime().maxMemory()));
    }

    private Path getSpillDirectory() {
        String value = values.getString(SPILL_DIRECTORY);
        if (value == null) {
            return ExecutionConfig.defaults().spillDirectory();
        }
        Path directory = localStorage.toPath(value);
        if (!Files.isDirectory(directory)) {
            throw SPILL_DIRECTORY.newInvalidValueError("an existing directory");
        }
        return directory;
    }
}

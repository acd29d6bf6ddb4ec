package io.parquetjdbc.tests;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProvider;
import io.parquetjdbc.storage.StoredFile;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Serves a local directory as {@code counting://PATH}, and counts the bytes read from it and its open files. */
public final class CountingStorageProvider implements StorageProvider {
    static final String PREFIX = "counting://";
    static final AtomicLong BYTES_READ = new AtomicLong();
    static final AtomicLong OPEN_FILE_COUNT = new AtomicLong();
    static volatile ThrowingCallable beforeRead = () -> {};

    @Override
    public List<String> getSchemes() {
        return List.of("counting");
    }

    @Override
    public Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context) {
        return _ -> (StorageEntry) addCounter(LocalStorage.entry(Path.of(location.substring(PREFIX.length()))));
    }

    private static Object addCounter(Object value) {
        return switch (value) {
            case List<?> entries ->
                entries.stream().map(CountingStorageProvider::addCounter).toList();
            case Directory _ -> new Counter(value).createProxy(Directory.class);
            case StoredFile _ -> new Counter(value).createProxy(StoredFile.class);
            case StoredFile.Handle _ -> new Counter(value).createProxy(StoredFile.Handle.class);
            case null, default -> value;
        };
    }

    private record Counter(Object target) implements InvocationHandler {
        Object createProxy(Class<?> type) {
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            switch (method.getName()) {
                case "equals" -> {
                    return Proxy.isProxyClass(arguments[0].getClass())
                            && equals(Proxy.getInvocationHandler(arguments[0]));
                }
                case "hasSameMetadata", "isReplacedBy" ->
                    arguments[0] = ((Counter) Proxy.getInvocationHandler(arguments[0])).target;
                case "read" -> {
                    beforeRead.call();
                    BYTES_READ.addAndGet((int) arguments[3]);
                }
                case "open" -> OPEN_FILE_COUNT.incrementAndGet();
                case "close" -> OPEN_FILE_COUNT.decrementAndGet();
                default -> {}
            }
            try {
                return addCounter(method.invoke(target, arguments));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }
}

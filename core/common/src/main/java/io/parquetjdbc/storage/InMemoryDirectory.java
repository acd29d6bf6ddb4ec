package io.parquetjdbc.storage;

import io.parquetjdbc.runtime.QueryContext;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An in-memory directory without subdirectories, for small sample files. Not thread-safe. */
public final class InMemoryDirectory implements Directory {
    private final Map<String, StoredFile> filesByName = new TreeMap<>();

    /** Adds or replaces a file. The caller must not modify {@code content} afterwards. */
    public void addFile(String name, byte[] content) {
        filesByName.put(name, new InMemoryFile(name, location() + "/" + name, content));
    }

    public int getFileCount() {
        return filesByName.size();
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public String location() {
        return "/" + name();
    }

    @Override
    public List<StorageEntry> list(QueryContext context) {
        return List.copyOf(filesByName.values());
    }

    @Override
    public @Nullable StoredFile findFile(List<String> path, QueryContext context) {
        return filesByName.get(String.join("/", path));
    }

    @Override
    public NewFile createFile(List<String> path, QueryContext context) {
        return new PendingFile(String.join("/", path));
    }

    @Override
    public Directory resolve(List<String> path) {
        return path.isEmpty() ? this : new InMemoryDirectory();
    }

    @Override
    public void delete() {
        filesByName.clear();
    }

    private final class PendingFile implements NewFile {
        private final String name;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        PendingFile(String name) {
            this.name = name;
        }

        @Override
        public String location() {
            return InMemoryDirectory.this.location() + "/" + name;
        }

        @Override
        public long size() {
            return content.size();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            content.write(bytes, offset, length);
        }

        @Override
        public void seal() {}

        @Override
        public void publish(boolean replace) {
            addFile(name, content.toByteArray());
        }

        @Override
        public void close() {}
    }

    private final class InMemoryFile implements StoredFile {
        private final String name;
        private final String location;
        private final byte[] content;

        InMemoryFile(String name, String location, byte[] content) {
            this.name = name;
            this.location = location;
            this.content = content;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public long size() {
            return content.length;
        }

        @Override
        public Handle open(QueryContext context) {
            return new ByteArrayHandle(content);
        }

        @Override
        public void delete() {
            filesByName.remove(name);
        }
    }
}

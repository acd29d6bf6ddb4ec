package io.parquetjdbc.iceberg;

import static java.util.Objects.requireNonNull;

import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Returns the same open Avro file for every location, so that iceberg-core cannot access any other file. The caller closes {@code stream}. */
record AvroFileIO(@Nullable AvroInputStream stream) implements FileIO {
    /** For calls that only need the locations of files. */
    static final AvroFileIO WITHOUT_CONTENT = new AvroFileIO(null);

    @Override
    public InputFile newInputFile(String location) {
        return new AvroFile(location, stream);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("Cannot write " + location + ": Iceberg tables are read-only");
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("Cannot delete " + location + ": Iceberg tables are read-only");
    }

    private record AvroFile(String location, @Nullable AvroInputStream stream) implements InputFile {
        /** The decompressed length is not known in advance, and the library reads to the end of the stream. */
        @Override
        public long getLength() {
            return stream == null ? 0 : Long.MAX_VALUE;
        }

        @Override
        public SeekableInputStream newStream() {
            return requireNonNull(stream);
        }

        @Override
        public boolean exists() {
            return true;
        }
    }
}

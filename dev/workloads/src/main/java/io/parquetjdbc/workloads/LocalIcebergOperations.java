package io.parquetjdbc.workloads;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Commits an Iceberg table of one writer to a local directory, without Hadoop. Each version is renamed to {@code vN.metadata.json}. */
final class LocalIcebergOperations implements TableOperations {
    private final Path metadataDirectory;
    private @Nullable TableMetadata currentMetadata;
    private int version;

    LocalIcebergOperations(Path tableDirectory) {
        this.metadataDirectory = tableDirectory.resolve("metadata");
    }

    @Override
    public TableMetadata current() {
        return requireNonNull(currentMetadata);
    }

    @Override
    public TableMetadata refresh() {
        return current();
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        Path temporaryFile = metadataDirectory.resolve(UUID.randomUUID() + ".metadata.json");
        TableMetadataParser.write(metadata, io().newOutputFile(temporaryFile.toString()));
        try {
            Path file = Files.move(temporaryFile, metadataDirectory.resolve("v" + ++version + ".metadata.json"));
            currentMetadata = TableMetadataParser.read(io(), file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public FileIO io() {
        return new LocalFileIO();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return metadataDirectory.resolve(fileName).toString();
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current().location(), current().properties());
    }

    private record LocalFileIO() implements FileIO {
        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(location);
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(location);
        }

        @Override
        public void deleteFile(String location) {
            try {
                Files.deleteIfExists(Path.of(location));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}

package io.parquetjdbc.tests.fuzz;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A fuzz target: a parser, valid seed inputs, and a check of its behavior on arbitrary input. */
interface Target extends AutoCloseable {
    List<byte[]> seeds() throws Exception;

    /** Returns true if {@code input} is accepted and false if it is cleanly rejected. Throws on any other outcome. */
    boolean accepts(byte[] input) throws Exception;

    @Override
    default void close() {}

    static Target named(String name, Path directory) throws Exception {
        return switch (name) {
            case "file" -> new FileTarget(directory, FileTarget.QUERIES);
            case "footer" -> new FooterTarget(directory);
            case "inspection" -> new FileTarget(directory, FileTarget.INSPECTIONS);
            case "operations" -> new FileTarget(directory, FileTarget.OPERATIONS);
            case "encrypted" -> new EncryptedFileTarget(directory);
            case "keys" -> new KeyMaterialTarget(directory);
            case "thrift" -> new ThriftTarget(directory);
            case "codec" -> new CodecTarget();
            case "decoder" -> new DecoderTarget(directory);
            case "variant" -> new VariantTarget(directory);
            case "deletions" -> new DeletionVectorTarget();
            case "iceberg" -> new IcebergTarget(directory);
            case "url" -> new UrlTarget(directory);
            case "http" -> new HttpTarget(directory);
            case "rest" -> new RestCatalogTarget();
            case "s3" -> new S3Target(directory);
            default -> throw new IllegalArgumentException("Unknown fuzz target: " + name);
        };
    }

    /**
     * Throws {@link AssertionError} if {@code failure} is an internal error, results from a JVM error, or lacks
     * {@code expectedSubstring} in its message.
     */
    static void checkRejection(SQLException failure, String expectedSubstring) {
        if (failure.getSQLState().equals("XX000")
                || failure.getMessage().contains("Internal error")
                || failure.getMessage().contains("nested too deeply")
                || !failure.getMessage().contains(expectedSubstring)
                || Throwables.getCausalChain(failure).stream().anyMatch(Error.class::isInstance)) {
            throw new AssertionError("Input was not rejected cleanly: " + failure.getMessage(), failure);
        }
    }
}

package io.parquetjdbc.expression.function.binary;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.LongVector;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Digests, checksums and UUIDs. */
public final class HashFunctions implements FunctionGroup {
    private static final int MAX_DIGEST_BYTES = 64;
    /** The milliseconds from the Gregorian reform, where the time of a version 1 UUID starts, to 1970. */
    private static final long UUID_EPOCH_MILLIS = 12_219_292_800_000L;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("md5, sha1, sha224, sha256, sha384, sha512(text or bytes)", HashFunctions::bindDigest);
        registry.defineFunction(
                "crc32(text or bytes)",
                call -> call.bindRowLoop(
                        BIGINT, List.of(EncodingFunctions.getBytesArgument(call)), (arguments, result) -> {
                            BytesVector values = (BytesVector) arguments[0];
                            CRC32 checksum = new CRC32();
                            return row -> {
                                checksum.reset();
                                checksum.update(values.data(), values.starts()[row], values.lengths()[row]);
                                ((LongVector) result).values()[row] = checksum.getValue();
                            };
                        }));
        registry.defineFunction(
                "hash(value, ...)",
                call -> call.bindKernel(
                        BIGINT,
                        call.arguments(),
                        (arguments, result) -> {
                            long[] hashes = ((LongVector) result).values();
                            KeyHasher.hashRows(arguments, result.size(), hashes);
                            for (int row = 0, rowCount = result.size(); row < rowCount; row++) {
                                hashes[row] >>>= 1;
                            }
                        },
                        Trait.TAKES_NULLS));
        registry.defineFunction("uuid, uuidv4, gen_random_uuid()", call -> bindGenerator(call, UUID::randomUUID));
        registry.defineFunction("uuidv7()", call -> bindGenerator(call, HashFunctions::createTimeOrderedUuid));
        registry.defineFunction(
                "uuid_extract_version(uuid)",
                INTEGER,
                List.of(DataType.UUID),
                values -> ((UUID) values[0]).variant() == 2 ? (Object) (long) ((UUID) values[0]).version() : null);
        registry.defineFunction(
                "uuid_extract_timestamp(uuid)",
                DataType.timestampTz(6),
                List.of(DataType.UUID),
                values -> findCreationTime((UUID) values[0]));
    }

    private static Expression bindDigest(CallBinding call) {
        return TextBuffer.bindFormatter(call, VARCHAR, List.of(EncodingFunctions.getBytesArgument(call)), arguments -> {
            BytesVector values = (BytesVector) arguments[0];
            MessageDigest digest = createDigest(call.name());
            byte[] hash = new byte[MAX_DIGEST_BYTES];
            return (row, output) -> {
                digest.update(values.data(), values.starts()[row], values.lengths()[row]);
                try {
                    output.appendHex(hash, 0, digest.digest(hash, 0, hash.length), false);
                } catch (DigestException e) {
                    throw new IllegalStateException(
                            "A digest of " + call.name() + " exceeds " + MAX_DIGEST_BYTES + " bytes", e);
                }
            };
        });
    }

    private static MessageDigest createDigest(String name) {
        try {
            return MessageDigest.getInstance(name.replace("sha", "sha-"));
        } catch (NoSuchAlgorithmException e) {
            throw ParquetException.unsupported("This JVM does not provide the digest algorithm " + name);
        }
    }

    private static Expression bindGenerator(CallBinding call, Supplier<UUID> generator) {
        return call.bindKernel(
                DataType.UUID,
                List.of(),
                RowWiseKernel.createKernel(List.of(), DataType.UUID, _ -> generator.get()),
                Trait.VOLATILE);
    }

    /** Returns a version 7 UUID: 48 bits of Unix milliseconds, and the random bits and the variant of a version 4 one. */
    private static UUID createTimeOrderedUuid() {
        UUID random = UUID.randomUUID();
        return new UUID(
                System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xFFF),
                random.getLeastSignificantBits());
    }

    private static @Nullable Instant findCreationTime(UUID uuid) {
        return switch (uuid.variant() == 2 ? uuid.version() : 0) {
            case 1 -> Instant.ofEpochMilli(-UUID_EPOCH_MILLIS).plus(uuid.timestamp() / 10, ChronoUnit.MICROS);
            case 7 -> Instant.ofEpochMilli(uuid.getMostSignificantBits() >>> 16);
            default -> null;
        };
    }
}

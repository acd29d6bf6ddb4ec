package io.parquetjdbc.catalog.deletion;

import com.google.common.io.ByteStreams;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;

/** Parses the deletion vectors of Delta and Iceberg: a magic number, and a 32-bit Roaring bitmap for each 2^32 rows. In a file, a big-endian length precedes the vector and its CRC-32 follows it. */
public final class DeletionVectorParser {
    /** The bytes of the length and the checksum around a vector in a file. */
    public static final int FRAME_BYTES = 2 * Integer.BYTES;

    private static final int PORTABLE_MAGIC = 1681511377;
    /** Early Delta writers gave the length of each bitmap instead of its key. */
    private static final int NATIVE_MAGIC = 1681511376;

    private static final int READ_AHEAD_BYTES = 8 << 20;
    private static final int BITMAP_CONTAINER_BYTES = 8 << 10;

    private DeletionVectorParser() {}

    /**
     * Reads a vector from {@code file}, or throws if it is corrupt.
     *
     * @param offset the position of its length field
     * @param framedLength its length with {@link #FRAME_BYTES}
     */
    public static RowBitmap readVector(StoredFile file, long offset, long framedLength, QueryContext context) {
        try {
            if (offset < 0 || framedLength < FRAME_BYTES || framedLength > file.size() - offset) {
                throw ParquetException.corrupt(
                        "its " + framedLength + " bytes are outside the file of " + file.size() + " bytes");
            }
            try (FileRangeInputStream input =
                    new FileRangeInputStream(file, offset, offset + framedLength, READ_AHEAD_BYTES, context)) {
                return parseFramedVector(new DataInputStream(input), framedLength - FRAME_BYTES, context);
            } catch (IOException e) {
                throw createParseError(e);
            }
        } catch (ParquetException e) {
            throw ParquetException.whileReading(
                    "the deletion vector at offset " + offset + " of " + file.location(), e);
        }
    }

    /** Parses a vector without length and checksum, or throws if it is corrupt. */
    public static RowBitmap parseVector(byte[] bytes, QueryContext context) {
        try {
            return parseBitmaps(new ByteArrayInputStream(bytes), bytes.length, context);
        } catch (IOException e) {
            throw createParseError(e);
        }
    }

    private static ParquetException createParseError(Exception cause) {
        return ParquetException.corrupt(
                cause instanceof EOFException ? "its bitmap is truncated" : "its bitmap is malformed");
    }

    private static RowBitmap parseFramedVector(DataInputStream input, long length, QueryContext context)
            throws IOException {
        int storedLength = input.readInt();
        if (storedLength != length) {
            throw ParquetException.corrupt(
                    "its length is " + storedLength + " bytes, but the table's metadata gives " + length);
        }
        CheckedInputStream vector = new CheckedInputStream(ByteStreams.limit(input, length), new CRC32());
        RowBitmap bitmap = parseBitmaps(vector, length, context);
        ByteStreams.exhaust(vector);
        long storedChecksum = Integer.toUnsignedLong(input.readInt());
        if (storedChecksum != vector.getChecksum().getValue()) {
            throw ParquetException.corrupt(
                    "its checksum is " + vector.getChecksum().getValue() + ", but " + storedChecksum + " is stored");
        }
        return bitmap;
    }

    private static RowBitmap parseBitmaps(InputStream bytes, long length, QueryContext context) throws IOException {
        DataInputStream input = new DataInputStream(bytes);
        int magic = Integer.reverseBytes(input.readInt());
        if (magic != PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
            throw ParquetException.corrupt("its magic number is " + magic + " instead of " + PORTABLE_MAGIC);
        }
        long bitmapCount =
                magic == PORTABLE_MAGIC ? Long.reverseBytes(input.readLong()) : Integer.reverseBytes(input.readInt());
        if (bitmapCount < 0 || bitmapCount > length) {
            throw ParquetException.corrupt("it declares " + bitmapCount + " bitmaps in " + length + " bytes");
        }
        byte[] buffer = new byte[BITMAP_CONTAINER_BYTES];
        try (RowBitmap.Builder builder = new RowBitmap.Builder(context);
                MetadataReservation memory = new MetadataReservation("read a deletion vector")) {
            for (long index = 0; index < bitmapCount; index++) {
                context.checkCancelled();
                int keyOrLength = Integer.reverseBytes(input.readInt());
                long key = magic == PORTABLE_MAGIC ? keyOrLength : index;
                if (key < 0) {
                    throw ParquetException.corrupt("the key " + key + " of one of its bitmaps is negative");
                }
                // The library allocates a whole bitmap before the builder can reserve its containers.
                memory.add(length, context);
                ContainerPointer pointer = parseBitmap(input, buffer).getContainerPointer();
                memory.close();
                for (; pointer.getContainer() != null; pointer.advance()) {
                    // The library's validation accepts a run that extends past its container.
                    if (pointer.getContainer().last() > Character.MAX_VALUE) {
                        throw ParquetException.corrupt("a run of its bitmap ends at "
                                + pointer.getContainer().last() + ", past its container");
                    }
                    builder.addContainer(key << RowBitmap.BLOCK_BITS | pointer.key(), pointer.getContainer());
                }
            }
            return builder.build();
        }
    }

    private static RoaringBitmap parseBitmap(DataInputStream input, byte[] buffer) throws IOException {
        RoaringBitmap bitmap = new RoaringBitmap();
        try {
            bitmap.deserialize(input, buffer);
            if (!bitmap.validate()) {
                throw ParquetException.corrupt("its bitmap is malformed");
            }
        } catch (ParquetException e) {
            throw e;
        } catch (RuntimeException e) {
            throw createParseError(e);
        }
        return bitmap;
    }
}

package io.parquetjdbc.expression.function.binary;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARBINARY;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ByteaText;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Conversions between bytes or integers and their text. */
public final class EncodingFunctions implements FunctionGroup {
    private static final int BASE64_LINE_LENGTH = 76;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "hex, to_hex(integer or bytes)",
                call -> call.getArgumentType(0).isInteger()
                        ? bindUnsignedDigits(call, 4)
                        : TextBuffer.bindFormatter(
                                call, VARCHAR, List.of(getBytesArgument(call)), arguments -> (row, output) -> {
                                    BytesVector values = (BytesVector) arguments[0];
                                    output.appendHex(
                                            values.data(),
                                            values.starts()[row],
                                            values.lengths()[row],
                                            call.name().equals("hex"));
                                }));
        registry.defineFunction("to_oct(integer)", call -> bindUnsignedDigits(call, 3));
        registry.defineFunction(
                "bin, to_binary, to_bin(integer or bytes)",
                call -> call.getArgumentType(0).isInteger()
                        ? bindUnsignedDigits(call, 1)
                        : TextBuffer.bindFormatter(
                                call, VARCHAR, List.of(getBytesArgument(call)), arguments -> (row, output) -> {
                                    BytesVector values = (BytesVector) arguments[0];
                                    for (long bit = 0; bit < (long) Byte.SIZE * values.lengths()[row]; bit++) {
                                        output.appendByte('0'
                                                + ((values.data()[values.starts()[row] + (int) (bit >> 3)]
                                                                >> (7 - (bit & 7)))
                                                        & 1));
                                    }
                                }));
        registry.defineFunction(
                "unbin, from_binary(text)", VARBINARY, List.of(VARCHAR), values -> parseBits((String) values[0]));
        registry.defineFunction(
                "to_base(number, radix[, min_length])",
                VARCHAR,
                List.of(BIGINT, BIGINT, BIGINT),
                values -> formatInRadix((Long) values[0], (Long) values[1], values.length > 2 ? (Long) values[2] : 0));
        registry.defineFunction(
                "get_byte(bytes, index)",
                INTEGER,
                List.of(VARBINARY, BIGINT),
                values -> getByte((byte[]) values[0], (Long) values[1]));
        registry.defineFunction(
                "unhex, from_hex(text)",
                VARBINARY,
                List.of(VARCHAR),
                values -> ByteaText.decodeBytes("0".repeat(((String) values[0]).length() % 2) + values[0], "hex"));
        registry.defineFunction(
                "base64, to_base64(text or bytes)",
                call -> TextBuffer.bindFormatter(
                        call, VARCHAR, List.of(getBytesArgument(call)), arguments -> (row, output) -> {
                            byte[] encoded = Base64.getEncoder().encode(((BytesVector) arguments[0]).bytes(row));
                            output.append(encoded, 0, encoded.length);
                        }));
        registry.defineFunction(
                "from_base64(text)", VARBINARY, List.of(VARCHAR), values -> ByteaText.decodeBytes(values[0], "base64"));
        registry.defineFunction(
                "convert_to(text, encoding)",
                VARBINARY,
                List.of(VARCHAR, VARCHAR),
                values -> encodeText((String) values[0], (String) values[1]));
        registry.defineFunction(
                "convert_from(bytes, encoding)",
                VARCHAR,
                List.of(VARBINARY, VARCHAR),
                values -> decodeText((byte[]) values[0], (String) values[1]));
        registry.defineFunction(
                "encode(text or bytes[, format])",
                call -> call.getArgumentCount() == 1 ? bindReinterpretation(call, VARBINARY) : bindEncode(call));
        registry.defineFunction(
                "decode(text or bytes[, format])",
                call -> call.getArgumentCount() == 1
                        ? bindReinterpretation(call, VARCHAR)
                        : call.bindRowFunction(
                                VARBINARY,
                                call.coerceTo(VARCHAR, VARCHAR),
                                values -> ByteaText.decodeBytes(values[0], (String) values[1])));
    }

    /** Returns the first argument, which is binary or else text, whose bytes are its UTF-8. */
    static Expression getBytesArgument(CallBinding call) {
        return call.getArgumentType(0).kind() == Kind.VARBINARY ? call.getArgument(0) : call.coerceTo(0, VARCHAR);
    }

    /** Binds the same bytes as {@code type}. Bytes that become text must be valid UTF-8. */
    private static Expression bindReinterpretation(CallBinding call, DataType type) {
        return call.bindRowLoop(type, List.of(getBytesArgument(call)), (arguments, result) -> {
            BytesVector values = (BytesVector) arguments[0];
            BytesVector output = (BytesVector) result;
            output.view(values.data());
            return row -> {
                output.starts()[row] = values.starts()[row];
                output.lengths()[row] = values.lengths()[row];
                if (type.kind() == Kind.VARCHAR
                        && !Utf8.isAscii(values.data(), values.starts()[row], values.lengths()[row])) {
                    decodeText(values.bytes(row), "UTF-8");
                }
            };
        });
    }

    /** Binds the two's complement in digits of {@code digitBits} bits. PostgreSQL's functions show an INTEGER in 32 bits. */
    private static Expression bindUnsignedDigits(CallBinding call, int digitBits) {
        boolean isPostgres = Set.of("to_hex", "to_oct", "to_bin").contains(call.name());
        long mask = isPostgres && call.getArgumentType(0).kind() != Kind.BIGINT ? 0xFFFFFFFFL : -1L;
        String digits = isPostgres ? "0123456789abcdef" : "0123456789ABCDEF";
        return TextBuffer.bindFormatter(
                call.withName(call.name() + Long.bitCount(mask)),
                VARCHAR,
                call.coerceTo(BIGINT),
                arguments -> (row, output) -> {
                    long value = ((LongVector) arguments[0]).values()[row] & mask;
                    for (int shift = (63 - Long.numberOfLeadingZeros(value | 1)) / digitBits * digitBits;
                            shift >= 0;
                            shift -= digitBits) {
                        output.appendByte(digits.charAt((int) (value >>> shift) & ((1 << digitBits) - 1)));
                    }
                });
    }

    private static byte[] parseBits(String bits) {
        byte[] bytes = new byte[Math.ceilDiv(bits.length(), Byte.SIZE)];
        for (int bit = 0; bit < bits.length(); bit++) {
            char digit = bits.charAt(bits.length() - 1 - bit);
            if (digit != '0' && digit != '1') {
                throw new ParquetException(
                        ErrorCode.INVALID_CAST, "The character '" + digit + "' is not a binary digit");
            }
            bytes[bytes.length - 1 - bit / Byte.SIZE] |= (byte) ((digit - '0') << (bit % Byte.SIZE));
        }
        return bytes;
    }

    private static String formatInRadix(long number, long radix, long minLength) {
        if (number < 0
                || radix < Character.MIN_RADIX
                || radix > Character.MAX_RADIX
                || minLength < 0
                || minLength > Long.SIZE) {
            throw CallBinding.createInvalidArgumentError(
                    "to_base needs a number from 0, a radix from 2 to 36 and a length from 0 to 64, not " + number
                            + ", " + radix + " and " + minLength);
        }
        String digits = Long.toString(number, (int) radix).toUpperCase(Locale.ROOT);
        return "0".repeat(Math.max(0, (int) minLength - digits.length())) + digits;
    }

    private static long getByte(byte[] bytes, long index) {
        if (index < 0 || index >= bytes.length) {
            throw CallBinding.createInvalidArgumentError(
                    "The index " + index + " is outside a value of " + bytes.length + " bytes");
        }
        return bytes[(int) index] & 0xFF;
    }

    /** Accepts Java's names, and PostgreSQL's such as {@code WIN1252}. */
    private static Charset getCharset(String encoding) {
        try {
            return Charset.forName(
                    encoding.regionMatches(true, 0, "win1", 0, 4) ? "windows-" + encoding.substring(3) : encoding);
        } catch (IllegalArgumentException _) {
            throw CallBinding.createInvalidArgumentError(
                    "'" + encoding + "' is not an encoding such as UTF8, LATIN1 or WIN1252");
        }
    }

    private static byte[] encodeText(String text, String encoding) {
        Charset charset = getCharset(encoding);
        if (!charset.canEncode() || !charset.newEncoder().canEncode(text)) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST, "The string has a character that " + encoding + " cannot encode");
        }
        return text.getBytes(charset);
    }

    private static String decodeText(byte[] bytes, String encoding) {
        try {
            return getCharset(encoding)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new ParquetException(ErrorCode.INVALID_CAST, "The binary value is not valid " + encoding, e);
        }
    }

    /** A string literal is parsed as a binary literal. Any other string is encoded as its UTF-8 bytes. */
    private static Expression bindEncode(CallBinding call) {
        boolean isString =
                call.getArgumentType(0).kind() == Kind.VARCHAR && !TypeCoercion.isUntyped(call.getArgument(0));
        return call.bindRowFunction(VARCHAR, call.coerceTo(isString ? VARCHAR : VARBINARY, VARCHAR), values -> {
            byte[] bytes = Values.toBytes(VARBINARY, values[0]);
            return switch (((String) values[1]).toLowerCase(Locale.ROOT)) {
                case "hex" -> HexFormat.of().formatHex(bytes);
                case "base64" ->
                    Base64.getMimeEncoder(BASE64_LINE_LENGTH, new byte[] {'\n'}).encodeToString(bytes);
                case "escape" -> ByteaText.escape(bytes);
                default -> throw ByteaText.createUnknownFormatError(values[1]);
            };
        });
    }
}

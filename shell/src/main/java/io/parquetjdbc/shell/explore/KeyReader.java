package io.parquetjdbc.shell.explore;

import java.io.IOException;
import org.jline.utils.NonBlockingReader;
import org.jspecify.annotations.Nullable;

/** Decodes keys from a terminal. Unlike JLine's key maps, it consumes an unknown escape sequence as one key. */
record KeyReader(NonBlockingReader input) {
    private static final int ESCAPE = 0x1b;
    private static final long SEQUENCE_TIMEOUT_MILLIS = 100;

    /** Returns the next key, or null if none arrives within {@code timeoutMillis}, which must be positive. */
    @Nullable
    Key readKey(long timeoutMillis) throws IOException {
        int character = input.read(timeoutMillis);
        return switch (character) {
            case NonBlockingReader.READ_EXPIRED -> null;
            case NonBlockingReader.EOF, 0x04 -> Key.Control.END_OF_INPUT;
            case 0x03 -> Key.Control.INTERRUPT;
            case '\r', '\n' -> Key.Control.ENTER;
            case '\t' -> Key.Control.TAB;
            case '\b', 0x7f -> Key.Control.BACKSPACE;
            case ESCAPE -> readEscapeSequence();
            default -> Character.isISOControl(character) ? Key.Control.UNKNOWN : new Key.Printable((char) character);
        };
    }

    private Key readEscapeSequence() throws IOException {
        int introducer = input.peek(SEQUENCE_TIMEOUT_MILLIS);
        if (introducer != '[' && introducer != 'O') {
            return Key.Control.ESCAPE;
        }
        input.read();
        StringBuilder sequence = new StringBuilder();
        int character;
        do {
            character = input.read(SEQUENCE_TIMEOUT_MILLIS);
            sequence.append((char) character);
        } while (character >= ' ' && character < '@');
        return switch (sequence.toString()) {
            case "A" -> Key.Control.UP;
            case "B" -> Key.Control.DOWN;
            case "C" -> Key.Control.RIGHT;
            case "D" -> Key.Control.LEFT;
            case "5~" -> Key.Control.PAGE_UP;
            case "6~" -> Key.Control.PAGE_DOWN;
            case "H", "1~", "7~" -> Key.Control.HOME;
            case "F", "4~", "8~" -> Key.Control.END;
            case "Z" -> Key.Control.BACK_TAB;
            default -> Key.Control.UNKNOWN;
        };
    }
}

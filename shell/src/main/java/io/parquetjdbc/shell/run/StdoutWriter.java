package io.parquetjdbc.shell.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.function.Consumer;

/**
 * Writes to standard output and flushes after each write, for printers that write large chunks. Unlike
 * {@code System.out}, it throws if the pipe is closed.
 */
final class StdoutWriter extends Writer {
    private static final OutputStream STREAM = new FileOutputStream(FileDescriptor.out);

    private final Writer encoder = new OutputStreamWriter(STREAM, UTF_8);
    private final boolean isTerminal;
    private final Consumer<String> writeListener;

    /** If {@code isTerminal}, control characters are escaped. {@code writeListener} receives the unescaped text. */
    StdoutWriter(boolean isTerminal, Consumer<String> writeListener) {
        this.isTerminal = isTerminal;
        this.writeListener = writeListener;
    }

    @Override
    public void write(char[] characters, int offset, int length) throws IOException {
        String text = new String(characters, offset, length);
        writeListener.accept(text);
        encoder.write(isTerminal ? EscapingSqlLine.escapeOutput(text) : text);
        flush();
    }

    @Override
    public void flush() throws IOException {
        encoder.flush();
    }

    /** Leaves the stream open for the next result. */
    @Override
    public void close() throws IOException {
        flush();
    }
}

package io.parquetjdbc.shell.run;

import io.parquetjdbc.shell.layout.Theme;

/**
 * Describes which output streams are attached to a terminal.
 *
 * @param width the width of standard output, or 0 if it is unknown
 */
public record TerminalInfo(boolean isStdoutTerminal, boolean isStderrTerminal, int width) {
    /**
     * Reads the system properties that the launcher sets, because Java cannot test whether a single stream is a
     * terminal.
     */
    public static TerminalInfo fromSystemProperties(boolean interactive) {
        int width = Integer.getInteger("parquet.columns", 0);
        return new TerminalInfo(interactive || width > 0, interactive || Boolean.getBoolean("parquet.progress"), width);
    }

    boolean supportsBoxDrawing() {
        return isStdoutTerminal && Theme.isNativeEncodingUtf8();
    }
}

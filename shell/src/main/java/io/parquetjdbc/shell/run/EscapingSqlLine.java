package io.parquetjdbc.shell.run;

import io.parquetjdbc.shell.layout.TerminalText;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jline.utils.AttributedString;
import sqlline.ExtensibleSqlLine;

/** Escapes control characters in all that sqlline prints, except on a standard output that is not a terminal. */
abstract class EscapingSqlLine extends ExtensibleSqlLine {
    final TerminalInfo terminalInfo;

    EscapingSqlLine(TerminalInfo terminalInfo) {
        this.terminalInfo = terminalInfo;
    }

    /** Escapes the control characters of {@code text} other than tabs and line ends. */
    static String escapeOutput(String text) {
        return TerminalText.escapeControlCharacters(text.replace(System.lineSeparator(), "\n"), "\n\t")
                .replace("\n", System.lineSeparator());
    }

    private boolean needsEscapes(PrintStream stream) {
        return terminalInfo.isStdoutTerminal() || !stream.equals(getStandardOutput());
    }

    @Override
    public void output(String text, boolean newline, PrintStream stream) {
        super.output(needsEscapes(stream) ? escapeOutput(text) : text, newline, stream);
    }

    @Override
    public void output(AttributedString text, boolean newline, PrintStream stream) {
        String plainText = text.toString();
        if (needsEscapes(stream) && !escapeOutput(plainText).equals(plainText)) {
            output(plainText, newline, stream);
        } else {
            super.output(text, newline, stream);
        }
    }

    /** Prints the stack trace of {@code failure}, whose messages may quote data. */
    final void printStackTrace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        error(trace.toString().stripTrailing());
    }
}

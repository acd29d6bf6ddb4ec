package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.run.StatementSplitter;
import io.parquetjdbc.shell.sql.SqlToken;
import java.util.List;
import java.util.Locale;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import sqlline.SqlLine;
import sqlline.SqlLineParser;

/** Determines whether Enter submits the input, and which word Tab completes. Commands are delegated to sqlline. */
final class InputParser extends SqlLineParser {
    InputParser(SqlLine sqlLine) {
        super(sqlLine);
    }

    /**
     * Maps common aliases such as {@code exit} and {@code help}, with or without a semicolon, to commands. Returns any
     * other {@code input} unchanged.
     */
    static String expandCommandAlias(String input) {
        return switch (input.strip().toLowerCase(Locale.ROOT).replaceFirst(";$", "")) {
            case "quit", "exit", "\\q" -> "!quit";
            case "help", "?" -> "!help";
            default -> input;
        };
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.COMPLETE && StatementSplitter.isCommand(line)) {
            return super.parse(line, cursor, context);
        } else if (context != ParseContext.COMPLETE && !StatementSplitter.isComplete(expandCommandAlias(line))) {
            throw new EOFError(-1, -1, "The statement is incomplete", ";");
        }
        return NameAtCursor.of(line, cursor);
    }

    /** The prefix of a name or string that precedes the cursor, including its opening quote if it has one. */
    record NameAtCursor(String line, int cursor, String word) implements CompletingParsedLine {
        static NameAtCursor of(String line, int cursor) {
            String precedingText = line.substring(0, cursor);
            int start = findOpenQuote(precedingText);
            if (start < 0) {
                start = cursor;
                while (start > 0 && Character.isUnicodeIdentifierPart(line.charAt(start - 1))) {
                    start--;
                }
            }
            return new NameAtCursor(line, cursor, precedingText.substring(start));
        }

        /** Returns the offset of the string or quoted name that is open at the end of {@code text}, or -1. */
        private static int findOpenQuote(String text) {
            // Only an unterminated token extends over an appended line feed.
            return SqlToken.tokenize(text + "\n").stream()
                    .filter(token -> token.end() > text.length() && token.kind() != SqlToken.Kind.COMMENT)
                    .mapToInt(SqlToken::start)
                    .findFirst()
                    .orElse(-1);
        }

        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        /** Candidates are already quoted. */
        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }
    }
}

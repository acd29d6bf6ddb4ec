package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.sql.grammar.GrammarTokenManager;
import io.parquetjdbc.sql.grammar.SimpleCharStream;
import io.parquetjdbc.sql.grammar.Token;
import io.parquetjdbc.sql.grammar.TokenMgrError;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the tokens of SQL text, and maps them to offsets in it. */
final class SqlLexer {
    private final String sql;
    private final int[] lineStartOffsets;
    private final SimpleCharStream characters;
    private final GrammarTokenManager tokenManager;

    SqlLexer(String sql) {
        this.sql = sql;
        this.lineStartOffsets = findLineStartOffsets(sql);
        this.characters = new SimpleCharStream(new StringReader(sql), 1, 1, Math.min(4096, sql.length() + 2)) {
            {
                setTabSize(1);
            }
        };
        this.tokenManager = new GrammarTokenManager(characters, DQID);
    }

    /** Returns the offset of each line. As in the token manager, a line ends with LF, CR or CR LF. */
    private static int[] findLineStartOffsets(String sql) {
        IntStream.Builder offsets = IntStream.builder().add(0);
        for (int i = 0; i < sql.length(); i++) {
            char character = sql.charAt(i);
            if (character == '\n' || (character == '\r' && !sql.startsWith("\n", i + 1))) {
                offsets.add(i + 1);
            }
        }
        return offsets.build().toArray();
    }

    /** Returns the next token, whose kind is EOF at the end of the text. */
    Token readToken() {
        PlanningCancellation.checkCancelled();
        Token token;
        try {
            token = tokenManager.getNextToken();
        } catch (TokenMgrError e) {
            throw createLexicalError(characters.getBeginLine(), characters.getBeginColumn());
        }
        if (token.kind == QUOTE || token.kind == DOUBLE_QUOTE) {
            throw createLexicalError(token.beginLine, token.beginColumn);
        }
        return readTaggedQuote(token);
    }

    /** Describes the text at {@code line} and {@code column}, which starts no valid token. */
    private ParquetException createLexicalError(int line, int column) {
        int offset = lineStartOffsets[line - 1] + column - 1;
        int character = sql.codePointAt(offset);
        String description = switch (character) {
            case '\'' -> "the string has no closing quote";
            case '"', '`' -> "the quoted name is empty or has no closing quote";
            case '/' -> "the comment has no closing */";
            case '\\' ->
                "psql's backslash commands are not supported. Use SHOW TABLES for \\dt, DESCRIBE name for \\d,"
                        + " and COPY for \\copy";
            default ->
                character > ' ' && character < 0x7F
                        ? "did not expect " + Character.toString(character)
                        : String.format(Locale.ROOT, "did not expect the character U+%04X", character);
        };
        return SqlErrors.withPosition(new SqlParserPos(line, column), ErrorCode.SYNTAX, "Syntax error: " + description);
    }

    /**
     * Reads {@code $tag$text$tag$} as one token. The token manager returns its start as an identifier, since no regular
     * expression can match the two tags.
     */
    private Token readTaggedQuote(Token token) {
        int tagLength = token.kind == IDENTIFIER && token.image.charAt(0) == '$' ? token.image.indexOf('$', 1) + 1 : 0;
        int closingTagOffset =
                tagLength > 2 ? sql.indexOf(token.image.substring(0, tagLength), getOffset(token) + tagLength) : -1;
        if (closingTagOffset < 0) {
            return token;
        }
        characters.backup(token.image.length());
        try {
            for (int i = getOffset(token); i < closingTagOffset + tagLength; i++) {
                characters.readChar();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        token.kind = DOLLAR_QUOTED;
        token.image = "$$" + sql.substring(getOffset(token) + tagLength, closingTagOffset) + "$$";
        token.endLine = characters.getEndLine();
        token.endColumn = characters.getEndColumn();
        return token;
    }

    int getOffset(Token token) {
        return lineStartOffsets[token.beginLine - 1] + token.beginColumn - 1;
    }

    /** Returns the text from the start of {@code first} to the end of {@code last}. */
    String getText(Token first, Token last) {
        return sql.substring(getOffset(first), lineStartOffsets[last.endLine - 1] + last.endColumn);
    }
}

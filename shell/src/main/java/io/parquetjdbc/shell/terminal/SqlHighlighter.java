package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.layout.Theme;
import io.parquetjdbc.shell.run.StatementSplitter;
import io.parquetjdbc.shell.sql.SqlToken;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;

/** Colors keywords, strings, numbers and comments in the input line. */
final class SqlHighlighter extends DefaultHighlighter {
    private final Theme theme;

    SqlHighlighter(Theme theme) {
        this.theme = theme;
    }

    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
        // The superclass escapes control characters, and marks the search term and the selected region.
        return addColors(super.highlight(reader, buffer));
    }

    AttributedString addColors(AttributedString input) {
        if (StatementSplitter.isCommand(input.toString())) {
            return input;
        }
        AttributedStringBuilder output = new AttributedStringBuilder();
        int end = 0;
        String sql = input.toString();
        for (SqlToken token : SqlToken.tokenize(sql)) {
            output.append(input.subSequence(end, token.start()));
            output.styled(theme.getAttributes(getStyle(token, sql)), input.subSequence(token.start(), token.end()));
            end = token.end();
        }
        return output.append(input.subSequence(end, input.length())).toAttributedString();
    }

    private static Style getStyle(SqlToken token, String sql) {
        return switch (token.kind()) {
            case COMMENT -> Style.MUTED;
            case STRING -> Style.STRING;
            case NUMBER -> Style.NUMBER;
            case QUOTED_NAME -> Style.PLAIN;
            case WORD -> SqlKeywords.isKeyword(sql.substring(token.start(), token.end())) ? Style.KEYWORD : Style.PLAIN;
        };
    }
}

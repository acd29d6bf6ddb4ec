package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.layout.Theme;
import io.parquetjdbc.shell.run.ShellSession;
import java.io.IOException;
import java.io.StringReader;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.Terminal.SignalHandler;
import sqlline.BuiltInProperty;

/** The interactive read-eval-print loop. Ctrl-C discards the current input line or cancels the running statement. */
public final class Repl {
    private final ShellSession session;
    private final LineReaderImpl reader;
    private final Terminal terminal;
    private final Highlighter sqlLineHighlighter;
    private final Highlighter defaultHighlighter;

    public Repl(ShellSession session) throws IOException {
        this.session = session;

        SecretFilteringHistory history = new SecretFilteringHistory();
        reader = (LineReaderImpl) session.getConsoleReader(null, history);
        reader.setHistory(history);
        reader.setParser(new InputParser(session));
        reader.setCompleter(new NameCompleter(session));
        Theme theme = Theme.fromEnvironment();
        sqlLineHighlighter = reader.getHighlighter();
        defaultHighlighter = theme.usesColor() ? new SqlHighlighter(theme) : new DefaultHighlighter();
        reader.setOpt(LineReader.Option.CASE_INSENSITIVE);
        reader.setOpt(LineReader.Option.AUTO_LIST);
        // A tab at the start of a line is pasted indentation.
        reader.setOpt(LineReader.Option.INSERT_TAB);
        reader.setVariable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ");
        terminal = reader.getTerminal();
        terminal.handle(Signal.INT, signal -> session.cancel());
        terminal.handle(Signal.TSTP, SignalHandler.SIG_DFL);
    }

    public void run() throws SQLException, IOException {
        DatabaseMetaData metadata = session.requireConnection().getMetaData();
        session.info(metadata.getDriverName() + " " + metadata.getDriverVersion() + " on " + metadata.getURL());
        session.info("End SQL with ; and complete names with Tab. Try !tables, !help or !quit.");
        Size size = null;
        while (!session.isExit()) {
            try {
                reader.setHighlighter(
                        session.getOpts().isDefault(BuiltInProperty.COLOR_SCHEME)
                                ? defaultHighlighter
                                : sqlLineHighlighter);
                String input = reader.readLine(
                        session.getPromptHandler().getPrompt().toAnsi(terminal),
                        session.getPromptHandler().getRightPrompt().toAnsi(terminal),
                        (Character) null,
                        null);
                // A manually set size applies until the terminal is resized.
                Size newSize = terminal.getSize();
                if (!newSize.equals(size) && newSize.getColumns() > 0) {
                    size = newSize;
                    session.getOpts().set(BuiltInProperty.MAX_WIDTH, size.getColumns());
                    session.getOpts().set(BuiltInProperty.MAX_HEIGHT, size.getRows());
                }
                session.clearStopFlags();
                session.runScript(new StringReader(InputParser.expandCommandAlias(input)));
            } catch (UserInterruptException e) {
                session.debug("The input line was discarded");
            } catch (EndOfFileException e) {
                session.setExit(true);
            }
        }
        reader.getHistory().save();
    }
}

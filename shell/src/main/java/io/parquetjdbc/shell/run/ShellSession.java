package io.parquetjdbc.shell.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.progress.QueryProgress;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Theme;
import io.parquetjdbc.shell.print.Printer;
import io.parquetjdbc.shell.print.SummaryPrinter;
import io.parquetjdbc.shell.print.TablePrinter;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.Commands;
import sqlline.OutputFile;
import sqlline.OutputFormat;
import sqlline.SqlLineOpts;

/** Runs statements and commands with sqlline's settings, and stops at the first that fails. */
public final class ShellSession extends EscapingSqlLine {
    private static final int UNLIMITED_WIDTH = 1_000_000;
    private static final int CLEANUP_TIMEOUT_SECONDS = 3;
    private static final String HELP = """
            !tables               Lists the tables and views
            !describe table       Lists a table's columns
            !more [all]           Shows the next rows of the last result, or all of them
            !outputformat format  table, csv, tsv, json, jsonl or vertical
            !set rowLimit 100     Limits the rows of each result; 0 is no limit
            !run file             Runs the statements in a file
            !record [file]        Copies the output to a file, or stops recording
            !quit                 Exits, as Ctrl-D does
            !help all             Every command, option and key of sqlline

            SQL ends with ; and Tab completes names. Ctrl-C cancels a query, and Ctrl-R searches the history.""";

    private boolean isInteractive;
    private final Lock executionLock = new ReentrantLock();
    private volatile @Nullable Statement runningStatement;
    private volatile boolean cancelled;
    private @Nullable ProgressLine progress;
    private @Nullable PagedResult pagedResult;
    private boolean failed;

    public ShellSession(TerminalInfo terminalInfo, boolean interactive) throws IOException {
        super(terminalInfo);
        this.isInteractive = interactive;
        Map<String, OutputFormat> formats = new HashMap<>(getOutputFormats());
        formats.put("jsonl", formats.get("json"));
        updateOutputFormats(formats);
        // SQL does not pass through sqlline, so it could not queue statements for a batch.
        updateCommandHandlers(getCommandHandlers().stream()
                .filter(command -> !command.getName().equals("batch"))
                .toList());
        SqlLineOpts options = getOpts();
        options.set(BuiltInProperty.ISOLATION, "TRANSACTION_READ_COMMITTED");
        options.set(BuiltInProperty.MAX_WIDTH, terminalInfo.width() > 0 ? terminalInfo.width() : UNLIMITED_WIDTH);
        options.set(BuiltInProperty.INCREMENTAL, true);
        options.set(BuiltInProperty.AUTO_PAIRING, false);
        options.set(BuiltInProperty.PROMPT, "parquet> ");
        options.set(BuiltInProperty.SILENT, !interactive);
        // Scripts do not load the user's settings, so that their output is the same for all users.
        if (interactive) {
            options.load();
        }
    }

    /** Applies {@code option}, of the form {@code --name=value}, and returns whether it was valid. */
    public boolean setOption(String option) {
        return setOptions(List.of(option)) && !failed;
    }

    public boolean hasFailed() {
        return failed;
    }

    /** Clears the failure and cancellation flags, which would otherwise prevent further statements from running. */
    public void clearStopFlags() {
        failed = false;
        cancelled = false;
    }

    private boolean hasStopped() {
        return isExit() || cancelled || (failed && !getOpts().getForce());
    }

    public void runFile(String name) {
        if (hasStopped()) {
            return;
        }
        try (Reader script = new FileReader(Commands.expand(name), UTF_8)) {
            runScript(script);
        } catch (IOException e) {
            handleException(e);
        }
    }

    /** Runs a script from the prompt. Its results are printed whole, since it cannot wait for {@code !more}. */
    private void runFileUnpaged(String name) {
        boolean wasInteractive = isInteractive;
        isInteractive = false;
        try {
            runFile(name);
        } finally {
            isInteractive = wasInteractive;
        }
    }

    /** Runs each statement as soon as it has been read, so that a program can interact with the shell through pipes. */
    public void runScript(Reader script) {
        BufferedReader lines = new BufferedReader(script);
        StatementSplitter splitter = new StatementSplitter();
        try {
            String line;
            while (!hasStopped() && (line = lines.readLine()) != null) {
                splitter.addLine(line).forEach(this::runStatementOrCommand);
            }
            splitter.finish().forEach(this::runStatementOrCommand);
        } catch (IOException e) {
            handleException(e);
        }
    }

    private void runStatementOrCommand(String text) {
        if (hasStopped()) {
            return;
        }
        executionLock.lock();
        try {
            if (StatementSplitter.isCommand(text)) {
                dispatchShellCommand(text);
            } else {
                runSql(text);
            }
        } catch (SQLException | IOException | RuntimeException e) {
            handleException(e);
        } finally {
            executionLock.unlock();
        }
    }

    /**
     * Overrides some sqlline commands: its help is 150 lines long, and its table and column listings are raw JDBC
     * metadata with mostly empty columns.
     */
    private void dispatchShellCommand(String command) throws SQLException, IOException {
        String[] tokens = command.replaceFirst("\\s*;$", "").split("\\s+", 2);
        switch (tokens[0] + (tokens.length == 1 ? "" : " *")) {
            case "!help" -> output(HELP);
            case "!help *" -> runCommand(tokens[1].equals("all") ? "!help" : "!help " + tokens[1]);
            case "!more" -> continuePagedResult(false);
            case "!more *" -> {
                if (!tokens[1].equals("all")) {
                    throw new IllegalArgumentException("Expected !more or !more all, but got !more " + tokens[1]);
                }
                continuePagedResult(true);
            }
            case "!manual" -> output(readManual());
            case "!tables" -> runSql("SHOW TABLES");
            case "!columns *", "!describe *" -> runSql("DESCRIBE " + tokens[1]);
            case "!run *" -> runFileUnpaged(tokens[1].replaceFirst("^(['\"])(.*)\\1$", "$2"));
            default -> runCommand(String.join(" ", tokens));
        }
    }

    private void runSql(String sql) throws SQLException, IOException {
        closePagedResult();
        runStatement(newStatement(sql), statement -> {
            if (!statement.execute(sql)) {
                long count = statement.getLargeUpdateCount();
                return count > 0 ? "Done, " + formatRowCount(count) : "Done";
            } else if (!isInteractive || findRecordFile() != null) {
                return formatRowCount(printResult(statement.getResultSet()));
            }
            SummaryPrinter summaryPrinter =
                    getOutputSettings().findPrinter() instanceof TablePrinter ? SummaryPrinter.forStatement(sql) : null;
            if (summaryPrinter != null && getOpts().getRowLimit() == 0) {
                List<String> lines = summaryPrinter.formatLines(
                        statement.getResultSet(),
                        statement::executeQuery,
                        Theme.fromEnvironment(),
                        getOpts().getMaxWidth());
                clearProgressLine();
                // The lines are escaped already, and contain attributes.
                lines.forEach(getStandardOutput()::println);
                return summaryPrinter.formatSourceSize();
            }
            pagedResult = new PagedResult(statement);
            return printPage(pagedResult, getOpts().getRowLimit() > 0 || PagedResult.isBounded(sql));
        });
    }

    private void continuePagedResult(boolean printsAllRows) throws SQLException, IOException {
        PagedResult result = pagedResult;
        if (result == null) {
            error("The last result has no more rows");
        } else {
            runStatement(result.getStatement(), _ -> printPage(result, printsAllRows));
        }
    }

    /** Prints the next screen of {@code result}, or all its remaining rows, and returns the line that follows them. */
    private String printPage(PagedResult result, boolean printsAllRows) throws SQLException, IOException {
        long firstRowNumber = result.getPrintedRowCount() + 1;
        printResult(result.openPage(
                printsAllRows || !result.hasMoreRows()
                        ? Long.MAX_VALUE
                        : getOutputSettings().countRowsPerScreen(result.getResultSet())));
        if (!result.hasMoreRows()) {
            return formatRowCount(result.getPrintedRowCount());
        }
        return String.format(
                Locale.ROOT,
                "Rows %,d to %,d; !more shows the next, and !more all the rest",
                firstRowNumber,
                result.getPrintedRowCount());
    }

    private void closePagedResult() throws SQLException {
        PagedResult result = pagedResult;
        pagedResult = null;
        if (result != null) {
            result.close();
        }
    }

    private interface StatementAction {
        /** Returns the description of the outcome. */
        String run(Statement statement) throws SQLException, IOException;
    }

    /** Runs {@code action} with progress and cancellation, reports its outcome, and closes {@code statement} unless it has unprinted rows. */
    private void runStatement(Statement statement, StatementAction action) throws SQLException, IOException {
        long startNanos = System.nanoTime();
        String outcome;
        boolean hasMoreRows = false;
        try (ProgressLine line = startProgress(statement)) {
            runningStatement = statement;
            progress = line;
            outcome = action.run(statement);
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                clearProgressLine();
                System.err.println(escapeOutput("Warning: " + warning.getMessage()));
            }
            statement.clearWarnings();
            hasMoreRows = pagedResult != null && pagedResult.hasMoreRows();
        } finally {
            runningStatement = null;
            progress = null;
            if (!hasMoreRows) {
                pagedResult = null;
                statement.close();
            }
        }
        if (!getOpts().getSilent()) {
            double seconds = (System.nanoTime() - startNanos) / 1e9;
            info(
                    getOpts().getShowElapsedTime()
                            ? String.format(Locale.ROOT, "%s (%.2f s)", outcome, seconds)
                            : outcome);
        } else if (hasMoreRows) {
            System.err.println(outcome);
        }
    }

    private String formatRowCount(long count) {
        return getOpts().getSilent() ? "" : Quantities.formatCount(count, "row");
    }

    private @Nullable ProgressLine startProgress(Statement statement) throws SQLException {
        return terminalInfo.isStderrTerminal() && statement.isWrapperFor(QueryProgress.class)
                ? new ProgressLine(
                        statement.unwrap(QueryProgress.class),
                        System.err,
                        getOpts().getMaxWidth())
                : null;
    }

    @Override
    protected long printResult(ResultSet rows) throws SQLException, IOException {
        Printer printer = getOutputSettings().findPrinter();
        if (printer == null) {
            clearProgressLine();
            return printInSqlLineFormat(
                    getOutputSettings().hasValueFormat() ? rows : ResultSetProxies.readObjectsAsText(rows));
        }
        OutputFile recordFile = findRecordFile();
        return printer.print(rows, new StdoutWriter(terminalInfo.isStdoutTerminal(), text -> {
            clearProgressLine();
            if (recordFile != null) {
                recordFile.print(text);
            }
        }));
    }

    private OutputSettings getOutputSettings() {
        return new OutputSettings(getOpts(), terminalInfo);
    }

    private void clearProgressLine() {
        if (progress != null && terminalInfo.isStdoutTerminal()) {
            progress.close();
        }
    }

    /** Cancels the running statement and skips the remaining ones. Any thread may call this. */
    public void cancel() {
        cancelled = true;
        Statement statement = runningStatement;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            debug("The statement ended before it was cancelled");
        }
    }

    /** Cancels the running statement and closes the connections, which deletes their unpublished files. */
    public void shutDown() {
        cancel();
        try {
            if (executionLock.tryLock(CLEANUP_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                try {
                    disconnect();
                } finally {
                    executionLock.unlock();
                }
            }
        } catch (SQLException e) {
            error("Error: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean error(String message) {
        failed = true;
        return super.error(message);
    }

    @Override
    public void handleException(Throwable failure) {
        Throwable cause = failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
        if (cause instanceof IOException && "Broken pipe".equals(cause.getMessage())) {
            // The reader, such as "head", closed the pipe because it needs no more output.
            setExit(true);
            return;
        }
        failed = true;
        if (getOpts().getVerbose()) {
            printStackTrace(failure);
        } else if (cause instanceof SQLException && cancelled) {
            // Overwrites the echo of Ctrl-C.
            System.err.print("\r");
            error("Cancelled");
        } else if (cause instanceof SQLException sqlException) {
            error("Error: " + sqlException.getMessage() + " (SQLState " + sqlException.getSQLState() + ")");
        } else if (cause instanceof IOException || cause instanceof IllegalArgumentException) {
            error("Error: " + cause.getMessage());
        } else {
            printStackTrace(failure);
        }
    }
}

package io.parquetjdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.session.ClassPreloader;
import io.parquetjdbc.shell.explore.Explorer;
import io.parquetjdbc.shell.layout.TerminalText;
import io.parquetjdbc.shell.run.ShellSession;
import io.parquetjdbc.shell.run.TerminalInfo;
import io.parquetjdbc.shell.terminal.Repl;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** Opens a prompt on a location, or runs statements there and exits. */
public final class Shell {
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private Shell() {}

    public static void main(String[] args) throws IOException {
        System.exit(run(List.of(args)));
    }

    private static int run(List<String> args) throws IOException {
        CommandLineOptions commandLine;
        try {
            commandLine = CommandLineOptions.parse(args);
        } catch (IllegalArgumentException e) {
            return reportUsageError(e.getMessage() + ".");
        }
        if (commandLine.help()) {
            System.out.print(CommandLineOptions.USAGE);
            return 0;
        }
        ClassPreloader.start();
        // JLine otherwise logs a warning about a terminal that it does not support.
        System.setProperty("org.jline.terminal.dumb", "true");
        // Its probe for grapheme clusters delays the start, and can consume keys that were typed ahead.
        System.setProperty("org.jline.terminal.graphemeCluster", "false");
        if (commandLine.explore()) {
            return runExplorer(commandLine.url());
        }
        boolean interactive = commandLine.scripts().isEmpty() && hasTerminal();
        ShellSession session = new ShellSession(TerminalInfo.fromSystemProperties(interactive), interactive);
        for (String option : commandLine.options()) {
            if (!session.setOption(option)) {
                return reportUsageError("Cannot set " + option + ".");
            }
        }
        try {
            session.connect(commandLine.url());

            Runtime.getRuntime().addShutdownHook(new Thread(session::shutDown));
            if (interactive) {
                new Repl(session).run();
                return 0;
            }
        } catch (SQLException e) {
            return reportFailure(e);
        }
        runScripts(
                commandLine.scripts().isEmpty() ? List.of(CommandLineOptions.STANDARD_INPUT) : commandLine.scripts(),
                session);
        return session.hasFailed() ? EXIT_FAILURE : 0;
    }

    private static int runExplorer(String url) {
        if (!hasTerminal()) {
            return reportUsageError("--explore needs a terminal as standard input and output.");
        }
        try (Connection connection = DriverManager.getConnection(url)) {
            Explorer.explore(connection);
            return 0;
        } catch (SQLException | IOException e) {
            return reportFailure(e);
        }
    }

    private static int reportFailure(Exception failure) {
        System.err.println(TerminalText.escapeControlCharacters(String.valueOf(failure.getMessage())));
        return EXIT_FAILURE;
    }

    /** Java 25 returns a console only on a terminal, unlike the versions that the Error Prone check applies to. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasTerminal() {
        return System.console() != null;
    }

    private static void runScripts(List<CommandLineOptions.Script> scripts, ShellSession session) {
        for (CommandLineOptions.Script script : scripts) {
            if (script.equals(CommandLineOptions.STANDARD_INPUT)) {
                session.runScript(new InputStreamReader(System.in, UTF_8));
            } else if (script.isFile()) {
                session.runFile(script.text());
            } else {
                session.runScript(new StringReader(script.text()));
            }
        }
    }

    private static int reportUsageError(String message) {
        System.err.println(TerminalText.escapeControlCharacters(message) + " See parquet-sql --help.");
        return EXIT_USAGE;
    }
}

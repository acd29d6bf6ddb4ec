package io.parquetjdbc.shell;

import io.parquetjdbc.driver.config.ConnectionSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The parsed command line. {@code options} are sqlline options of the form {@code --name=value}. */
record CommandLineOptions(String url, List<Script> scripts, List<String> options, boolean help, boolean explore) {
    static final Script STANDARD_INPUT = new Script("-", true);
    static final String USAGE = """
            Usage: parquet-sql [location] [-e SQL]... [-f file]... [options]
                   parquet-sql --explore [location]

              location   A Parquet file, a directory or an s3:// prefix, with any ?options.
                         Without one, the sample data.
              -e SQL     Runs statements and exits.
              -f file    Runs the statements in a file and exits. Piped input is run too.
              --csv      Prints CSV with a header. --tsv separates the fields with tabs.
              --json     Prints a JSON array of objects. --jsonl prints one object per line.
              --explore  Browses the tables, files, row groups, pages and rows by arrow keys.
              --name=value
                         Sets an option of sqlline, such as --showHeader=false,
                         --rowLimit=100, --timeout=30 or --force=true.
              -h, --help Prints this help.

            Without statements it opens a prompt, where !help lists the commands.
            The first failed statement of a script ends it with status 1.

              parquet-sql ~/data -e "SELECT * FROM trips WHERE fare > 50" --csv > long.csv
              parquet-sql "s3://bucket/lake?region=eu-west-1"
            """;

    /** SQL text, or the path of a SQL file if {@code isFile}. */
    record Script(String text, boolean isFile) {}

    /**
     * Parses {@code arguments}. The default location is the system property {@code parquet.samples}.
     *
     * @throws IllegalArgumentException if an option is malformed or lacks its value, or if there is more than one
     *     location
     */
    static CommandLineOptions parse(List<String> arguments) {
        Deque<String> remaining = new ArrayDeque<>(arguments);
        List<Script> scripts = new ArrayList<>();
        List<String> options = new ArrayList<>();
        List<String> locations = new ArrayList<>();
        boolean help = false;
        boolean explore = false;
        while (!remaining.isEmpty()) {
            String argument = remaining.remove();
            switch (argument) {
                case "-h", "--help" -> help = true;
                case "--explore" -> explore = true;
                case "-e", "-f" -> {
                    if (remaining.isEmpty()) {
                        throw new IllegalArgumentException("Expected a value after " + argument);
                    }
                    scripts.add(new Script(remaining.remove(), argument.equals("-f")));
                }
                case "--csv", "--tsv", "--json", "--jsonl" -> options.add("--outputformat=" + argument.substring(2));
                default -> {
                    if (argument.startsWith("-") && !argument.matches("(?s)--\\w.*")) {
                        throw new IllegalArgumentException("Unexpected option " + argument);
                    }
                    (argument.startsWith("-") ? options : locations).add(argument);
                }
            }
        }
        // The message omits the locations, which may contain secrets.
        if (locations.size() > 1) {
            throw new IllegalArgumentException("Expected one location; SQL goes after -e, in quotes");
        }
        if (explore && !(scripts.isEmpty() && options.isEmpty())) {
            throw new IllegalArgumentException("--explore takes a location and no other argument");
        }
        String location = locations.isEmpty() ? System.getProperty("parquet.samples", ".") : locations.getFirst();
        String url = location.startsWith(ConnectionSettings.URL_PREFIX)
                ? location
                : ConnectionSettings.URL_PREFIX + location;
        return new CommandLineOptions(url, scripts, options, help, explore);
    }
}

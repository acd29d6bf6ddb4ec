package sqlline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Exposes package-private members of sqlline to a subclass. */
@NullMarked
public abstract class ExtensibleSqlLine extends SqlLine {
    /** Prints the result of a statement or of one of sqlline's commands, and returns its row count. */
    protected abstract long printResult(ResultSet rows) throws SQLException, IOException;

    @Override
    final int print(ResultSet rows, DispatchCallback callback) throws SQLException {
        try {
            return (int) Math.min(printResult(rows), Integer.MAX_VALUE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected final long printInSqlLineFormat(ResultSet rows) throws SQLException {
        return super.print(rows, new DispatchCallback());
    }

    /** sqlline would list every table at connect, for a completer that the shell replaces. */
    @Override
    final void setCompletions() {}

    /** Applies {@code options} of the form {@code --name=value}, and returns whether sqlline recognizes them. */
    protected final boolean setOptions(List<String> options) {
        return initArgs(options.toArray(String[]::new), new DispatchCallback()) == Status.OK;
    }

    public final void connect(String url) throws SQLException {
        DatabaseConnection database = new DatabaseConnection(this, null, url, null, null, null) {
            // The URL that the driver reports contains no secrets.
            @Override
            @Nullable
            String getUrl() {
                try {
                    return meta == null ? null : meta.getURL();
                } catch (SQLException e) {
                    return null;
                }
            }
        };
        getDatabaseConnections().setConnection(database);
        database.getConnection();
    }

    public final Connection requireConnection() throws SQLException {
        DatabaseConnection database = getDatabaseConnection();
        if (database == null || database.connection == null) {
            throw new SQLException("There is no connection; open one with !connect", "08003");
        }
        return database.connection;
    }

    protected final void disconnect() throws SQLException {
        for (DatabaseConnection database : getDatabaseConnections()) {
            if (database.connection != null) {
                database.connection.close();
            }
        }
    }

    /** Creates a statement with the configured timeout and row limit. */
    protected final Statement newStatement(String sql) throws SQLException {
        requireConnection();
        if (getScriptOutputFile() != null) {
            getScriptOutputFile().addLine(sql + ";");
        }
        return createStatement();
    }

    protected final PrintStream getStandardOutput() {
        return getOutputStream();
    }

    /** Returns sqlline's manual. Its own command for that calls a pager that JLine no longer has. */
    protected static String readManual() throws IOException {
        try (InputStream manual = requireNonNull(SqlLine.class.getResourceAsStream("manual.txt"))) {
            return new String(manual.readAllBytes(), UTF_8);
        }
    }

    protected final void runCommand(String command) {
        dispatch(command, new DispatchCallback());
    }

    /** Returns the output file of {@code !record}, or null if recording is off. */
    protected final @Nullable OutputFile findRecordFile() {
        return getRecordOutputFile();
    }
}

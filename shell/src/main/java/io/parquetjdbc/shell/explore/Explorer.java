package io.parquetjdbc.shell.explore;

import io.parquetjdbc.driver.config.ConnectionSettings;
import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.screen.Node;
import io.parquetjdbc.shell.layout.StyledLine;
import io.parquetjdbc.shell.layout.Theme;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.ClosedException;

/** The explorer's event loop. Queries run on other threads, so keys are handled during a slow read. */
public final class Explorer {
    /** A frame that is still loading is drawn only after this delay, so that quick reads cause no flicker. */
    private static final long LOADING_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

    private static final long LOADING_POLL_MILLIS = 5;
    private static final long IDLE_POLL_MILLIS = 100;

    private final Terminal terminal;
    private final Theme theme = Theme.fromEnvironment();
    private final AtomicBoolean hasNewResult = new AtomicBoolean();
    private final AtomicBoolean isResized = new AtomicBoolean();
    private final QueryCache queries;
    private final Navigator navigator;

    private Explorer(Terminal terminal, Connection connection) throws SQLException {
        this.terminal = terminal;
        this.queries = new QueryCache(connection, () -> hasNewResult.set(true));
        // The URL that the driver reports contains no secrets.
        String location = connection
                .getMetaData()
                .getURL()
                .substring(ConnectionSettings.URL_PREFIX.length())
                .replaceFirst("\\?.*", "");
        this.navigator = new Navigator(queries, Node.ofLocation(location));
    }

    /** Explores {@code connection} until the user quits. Throws an {@code IOException} if the terminal cannot address its cursor. */
    public static void explore(Connection connection) throws IOException, SQLException {
        try (FullScreenTerminal screen = new FullScreenTerminal()) {
            screen.open();
            new Explorer(screen.getTerminal(), connection).runEventLoop(screen);
        } catch (ClosedException _) {
            // A signal has started the JVM's shutdown, which closes the terminal.
        }
    }

    private void runEventLoop(FullScreenTerminal screen) throws IOException {
        terminal.handle(Terminal.Signal.WINCH, _ -> isResized.set(true));
        KeyReader keys = new KeyReader(terminal.reader());
        Size size = terminal.getSize();
        long drawDeadline = System.nanoTime();
        while (navigator.getMode() != Navigator.Mode.CLOSED) {
            if (isResized.getAndSet(false)) {
                size = terminal.getSize();
                screen.clear();
            }
            hasNewResult.set(false);
            List<StyledLine> frame =
                    new FrameRenderer(navigator, queries, theme, size.getColumns(), size.getRows()).render();
            // Buffered keys are handled first, so that scrolling starts no query for the lines that it passes.
            Key key = keys.readKey(1);
            if (key == null) {
                queries.startQueries();
            }
            boolean isDrawn = false;
            while (key == null) {
                if (!isDrawn && (!queries.isLoading() || System.nanoTime() - drawDeadline >= 0)) {
                    screen.draw(frame);
                    isDrawn = true;
                }
                if (hasNewResult.get() || isResized.get()) {
                    break;
                }
                key = keys.readKey(queries.isLoading() ? LOADING_POLL_MILLIS : IDLE_POLL_MILLIS);
            }
            if (key != null) {
                drawDeadline = isDrawn ? System.nanoTime() + LOADING_DELAY_NANOS : drawDeadline;
                navigator.handleKey(key);
            }
        }
        queries.clear();
    }
}

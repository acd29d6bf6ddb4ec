package io.parquetjdbc.shell.explore;

import io.parquetjdbc.shell.layout.StyledLine;
import java.io.IOException;
import java.util.List;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.ShutdownHooks;

/** Puts the system terminal in raw mode on its alternate screen. Closing it, or the JVM's shutdown, restores the terminal. */
final class FullScreenTerminal implements AutoCloseable {
    private final Terminal terminal;
    private List<String> drawnLines = List.of();
    private boolean isOpen;

    FullScreenTerminal() throws IOException {
        // JLine's shutdown tasks run in the order of registration, and that of the terminal closes its output.
        ShutdownHooks.add(this::restoreScreen);
        terminal = TerminalBuilder.builder().system(true).dumb(true).build();
    }

    Terminal getTerminal() {
        return terminal;
    }

    /** Throws an {@code IOException} if the terminal cannot address its cursor. */
    synchronized void open() throws IOException {
        if (terminal.getStringCapability(Capability.cursor_address) == null) {
            throw new IOException(
                    "--explore needs a terminal with cursor addressing, and TERM=" + terminal.getType() + " has none");
        }
        isOpen = true;
        terminal.enterRawMode();
        // Ctrl-C is read as a key, and Ctrl-Z must not stop the process in raw mode.
        Attributes attributes = terminal.getAttributes();
        attributes.setLocalFlag(Attributes.LocalFlag.ISIG, false);
        terminal.setAttributes(attributes);
        // Without automatic margins, a character that is wider than expected cannot wrap and displace later lines.
        sendCapabilities(Capability.enter_ca_mode, Capability.exit_am_mode, Capability.cursor_invisible);
        clear();
    }

    synchronized void clear() {
        if (isOpen) {
            drawnLines = List.of();
            terminal.puts(Capability.clear_screen);
        }
    }

    /** Draws the {@code lines} that differ from those of the previous call. */
    synchronized void draw(List<StyledLine> lines) {
        if (!isOpen) {
            return;
        }
        List<String> ansiLines = lines.stream().map(StyledLine::toAnsi).toList();
        for (int row = 0; row < ansiLines.size(); row++) {
            if (row >= drawnLines.size() || !drawnLines.get(row).equals(ansiLines.get(row))) {
                terminal.puts(Capability.cursor_address, row, 0);
                terminal.puts(Capability.clr_eol);
                terminal.writer().write(ansiLines.get(row));
            }
        }
        drawnLines = ansiLines;
        terminal.flush();
    }

    private void sendCapabilities(Capability... capabilities) {
        for (Capability capability : capabilities) {
            terminal.puts(capability);
        }
        terminal.flush();
    }

    private synchronized void restoreScreen() {
        if (isOpen) {
            isOpen = false;
            sendCapabilities(Capability.enter_am_mode, Capability.cursor_normal, Capability.exit_ca_mode);
        }
    }

    /** Closing {@code terminal} restores its attributes. */
    @Override
    public void close() throws IOException {
        try (terminal) {
            restoreScreen();
        }
    }
}

package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Runs the shell in a pseudo-terminal of a private tmux server, which emulates the screen. */
final class TmuxTerminal implements AutoCloseable {
    /** A count instead of a deadline, so that a pause of the machine causes no timeout. */
    private static final int MAX_POLL_COUNT = 4000;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);
    /** Reports the exit status and whether the terminal's attributes were restored, and keeps the screen open. */
    private static final String SCRIPT = """
            attributes=$(stty -g)
            trap : INT
            echo "Original screen"
            env --default-signal=INT "$@"
            status=$?
            [ "$attributes" = "$(stty -g)" ] && state=restored || state=changed
            echo "Exit status $status, terminal $state"
            read line""";

    private final Path directory;

    /** Starts the shell on a screen of 80 x 24, with {@code directory} as its working and home directory. */
    TmuxTerminal(Path directory, List<String> environmentAssignments, String... shellArguments)
            throws IOException, InterruptedException {
        assumeTrue(
                System.getProperty("tmux.required") != null
                        || Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                .anyMatch(entry -> Files.isExecutable(Path.of(entry, "tmux"))),
                "There is no tmux on the PATH");
        this.directory = directory;
        // tmux limits the length of a command.
        Files.writeString(directory.resolve(".jvm-arguments"), "-cp \"" + System.getProperty("java.class.path") + "\"");
        List<String> command = new ArrayList<>(List.of(
                "new-session",
                "-d",
                "-x",
                "80",
                "-y",
                "24",
                "sh",
                "-c",
                SCRIPT,
                "sh",
                "LC_ALL=C.UTF-8",
                "NO_COLOR=",
                "TERM=xterm"));
        command.addAll(environmentAssignments);
        command.addAll(List.of(
                Subprocesses.JAVA,
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Duser.home=" + directory,
                "@.jvm-arguments",
                "io.parquetjdbc.shell.Shell"));
        command.addAll(List.of(shellArguments));
        runTmux(command.toArray(String[]::new));
    }

    private String runTmux(String... arguments) throws IOException, InterruptedException {
        Process process = Subprocesses.createProcessBuilder(
                        directory,
                        Stream.concat(
                                        Stream.of("tmux", "-u", "-f", "/dev/null", "-S", ".tmux-socket"),
                                        Stream.of(arguments))
                                .toArray(String[]::new))
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** Presses keys by their names in tmux, such as {@code Down}, {@code C-c} or {@code q}. */
    TmuxTerminal pressKeys(String... keyNames) throws IOException, InterruptedException {
        runTmux(Stream.concat(Stream.of("send-keys"), Stream.of(keyNames)).toArray(String[]::new));
        return this;
    }

    TmuxTerminal typeText(String text) throws IOException, InterruptedException {
        // In hexadecimal, since tmux takes a final semicolon as the end of its command.
        return pressKeys(("-H " + HexFormat.ofDelimiter(" ").formatHex(text.getBytes(UTF_8))).split(" "));
    }

    /** Waits until the screen contains all {@code expectedTexts} and the explorer is not reading, and returns it. */
    String waitForText(String... expectedTexts) throws IOException, InterruptedException {
        for (int pollCount = 0; ; pollCount++) {
            String screen = runTmux("capture-pane", "-p");
            if (Stream.of(expectedTexts).allMatch(screen::contains) && !screen.contains("Reading")) {
                return screen;
            }
            assertThat(pollCount)
                    .as("Timeout waiting for %s on:%n%s", List.of(expectedTexts), screen)
                    .isLessThan(MAX_POLL_COUNT);
            Thread.sleep(POLL_INTERVAL);
        }
    }

    /** Returns the screen with the escape sequences for its attributes. */
    String captureStyledScreen() throws IOException, InterruptedException {
        return runTmux("capture-pane", "-p", "-e");
    }

    void resizeScreen(int width, int height) throws IOException, InterruptedException {
        runTmux("resize-window", "-x", Integer.toString(width), "-y", Integer.toString(height));
    }

    /** Sends SIGTERM to the shell. */
    void terminateShell() throws IOException, InterruptedException {
        long scriptId =
                Long.parseLong(runTmux("display-message", "-p", "#{pane_pid}").strip());
        ProcessHandle.of(scriptId).orElseThrow().children().forEach(ProcessHandle::destroy);
    }

    /** Waits for the exit, and checks that the terminal has its original attributes, screen, cursor and line wrapping. */
    void assertExitsRestored(int expectedStatus) throws IOException, InterruptedException {
        assertThat(waitForText("Exit status", ", terminal "))
                .contains("Exit status " + expectedStatus + ", terminal restored");
        assertThat(runTmux("display-message", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}"))
                .isEqualTo("0 1 1\n");
    }

    @Override
    public void close() throws IOException, InterruptedException {
        runTmux("kill-server");
    }
}

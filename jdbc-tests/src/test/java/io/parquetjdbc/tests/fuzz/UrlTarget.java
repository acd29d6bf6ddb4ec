package io.parquetjdbc.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fuzzes the part of a local URL after {@code jdbc:parquet:}. A password is appended, to check that it does not leak.
 */
record UrlTarget(Path directory) implements Target {
    /** Matches remote locations. They could name any host, so they are never opened. */
    private static final Pattern REMOTE =
            Pattern.compile("(?i)(s|%[57]3)(3|%33)|(h|%[46]8)(t|%[57]4){2}|(\\\\|%5c){2}");

    private static final String SECRET = "hush-hush";

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "$?",
                        "$/?threads=2&memoryLimit=1.5MB&timeZone=Europe/Berlin&",
                        "file:$?binaryAsText&nestedAsJson=true&",
                        "$?spillDirectory=$&allowedLocations=$,~&writable=fals%65&")
                .map(url -> url.getBytes(UTF_8))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        // Jazzer extracts the secret from the check below, and would use it as a path or an option name.
        if (REMOTE.matcher(text).find() || text.contains(SECRET)) {
            return false;
        }
        try (Connection connection = DriverManager.getConnection(
                "jdbc:parquet:" + text.replace("$", directory.toString()) + "password=" + SECRET)) {
            assertThat(connection.getMetaData().getURL()).doesNotContain(SECRET);
            return true;
        } catch (SQLException e) {
            Target.checkRejection(e, "Cannot connect");
            assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(SECRET);
            return false;
        }
    }
}

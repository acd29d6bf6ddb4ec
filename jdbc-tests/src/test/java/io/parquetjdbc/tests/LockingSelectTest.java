package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.Sql.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** FOR UPDATE and FOR SHARE. */
class LockingSelectTest {
    @TempDir
    Path directory;

    @AutoClose
    private Connection connection;

    private Statement statement;

    @BeforeEach
    void createTable() throws SQLException {
        connection = Sql.connect(directory, "writable");
        statement = connection.createStatement();
        statement.execute("CREATE TABLE account AS SELECT 1 AS id, 10 AS balance; CREATE VIEW v AS FROM account");
        connection.setAutoCommit(false);
    }

    private void depositConcurrently() throws SQLException {
        try (Connection other = Sql.connect(directory, "writable")) {
            other.createStatement().execute("UPDATE account SET balance = balance + 5");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"account a FOR UPDATE OF a NOWAIT", "v LIMIT 1 FOR NO KEY UPDATE", "'account' FOR SHARE;"})
    void preventsALostUpdate(String source) throws SQLException {
        assertThat(Sql.readRows(connection, "SELECT balance FROM " + source)).containsExactly("10");
        depositConcurrently();
        statement.execute("UPDATE account SET balance = 11");
        assertFails(connection::commit, "40001", "Another writer changed");
        assertThat(Sql.readRows(connection, "SELECT balance FROM account")).containsExactly("15");
    }

    @Test
    void allowsOwnChangesAndEndsWithTheTransaction() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT balance FROM account WHERE id >= ? FOR UPDATE");
        assertThat(select.getMetaData().getColumnLabel(1)).isEqualTo("balance");
        select.setInt(1, 1);
        statement.execute("INSERT INTO account VALUES (2, 20)");
        assertThat(Sql.readRows(select.executeQuery())).containsExactly("10", "20");
        statement.execute("UPDATE account SET balance = balance + 1");
        select.setMaxRows(1);
        assertThat(Sql.readRows(select.executeQuery())).containsExactly("11");
        connection.commit();
        depositConcurrently();
        statement.execute("DELETE FROM account WHERE id = 2");
        connection.commit();
        assertThat(Sql.readRows(directory, "SELECT balance FROM account FOR UPDATE"))
                .containsExactly("16");
    }

    @Test
    void rejectsWhatItCannotGuard() throws SQLException {
        statement.execute("COPY account TO 'single.parquet'");
        assertFails(() -> statement.executeQuery("FROM single FOR UPDATE"), "42000", "a table that is a directory");
        assertFails(() -> statement.executeQuery("FROM account FOR UPDATE SKIP LOCKED"), "42000", "SKIP LOCKED");
    }
}

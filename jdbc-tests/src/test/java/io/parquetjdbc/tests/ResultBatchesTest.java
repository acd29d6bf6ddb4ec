package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.LongVector;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultBatchesTest {
    private static final String QUERY = "SELECT i FROM range(10000) t(i)";

    @TempDir
    Path directory;

    private static long[] readRemainingValues(BatchStream batches) {
        LongStream.Builder values = LongStream.builder();
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            Arrays.stream(((LongVector) batch.column(0).flat()).values(), 0, batch.size())
                    .forEach(values);
        }
        return values.build().toArray();
    }

    private static void assertNextFails(BatchStream batches, ErrorCode expectedCode) {
        assertThatThrownBy(batches::next)
                .isInstanceOfSatisfying(
                        ParquetException.class,
                        failure -> assertThat(failure.code()).isEqualTo(expectedCode));
    }

    @Test
    void unwrapsThroughAConnectionPool() throws SQLException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:parquet:" + directory + "?timeZone=Asia/Tokyo");
            pool.setMaximumPoolSize(1);
            try (Connection connection = pool.getConnection();
                    ResultSet result = connection.createStatement().executeQuery(QUERY)) {
                assertThat(result.isWrapperFor(ResultBatches.class)).isTrue();
                ResultBatches batches = result.unwrap(ResultBatches.class);
                assertThat(batches.getFields()).extracting(Field::type).containsExactly(DataType.BIGINT);
                assertThat(batches.getTimeZone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
                assertThat(readRemainingValues(batches.readBatches()))
                        .isEqualTo(LongStream.range(0, 10000).toArray());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {ResultSet.TYPE_FORWARD_ONLY, ResultSet.TYPE_SCROLL_INSENSITIVE})
    void sharesTheCursor(int resultSetType) throws SQLException {
        try (Connection connection = Sql.connect(directory);
                Statement statement = connection.createStatement(resultSetType, ResultSet.CONCUR_READ_ONLY)) {
            ResultSet result = statement.executeQuery(QUERY);
            BatchStream batches = result.unwrap(ResultBatches.class).readBatches();
            result.next();
            Batch batch = batches.next();
            int rowCount = batch.size();
            assertThat(((LongVector) batch.column(0).flat()).values()[0]).isEqualTo(1);
            assertThat(result.getLong(1)).isEqualTo(rowCount);
            assertThat(result.isLast()).isFalse();
            result.next();
            assertThat(readRemainingValues(batches))
                    .isEqualTo(LongStream.range(rowCount + 2, 10000).toArray());
            assertThat(result.isAfterLast()).isTrue();
            batches.close();
            assertThat(result.isClosed()).isTrue();
            assertNextFails(batches, ErrorCode.WRONG_STATE);
        }
    }

    @Test
    void failsAfterCancellation() throws SQLException {
        try (Connection connection = Sql.connect(directory);
                Statement statement = connection.createStatement()) {
            BatchStream batches =
                    statement.executeQuery(QUERY).unwrap(ResultBatches.class).readBatches();
            statement.cancel();
            assertNextFails(batches, ErrorCode.CANCELLED);
        }
    }
}

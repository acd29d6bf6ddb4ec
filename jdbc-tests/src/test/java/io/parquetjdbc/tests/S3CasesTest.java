package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The acceptance cases in the directories of {@code -Dcases} return the same results from MinIO as from disk. */
@org.junit.jupiter.api.condition.EnabledIfSystemProperty(named = "cases", matches = ".+")
@Tag("slow")
class S3CasesTest extends AbstractS3Test {
    static Stream<File> listCases() {
        return Stream.of(System.getProperty("cases").split(","))
                .flatMap(directory -> Stream.of(new File(directory).listFiles(File::isDirectory)))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void s3ResultsMatchLocalResults(File directory) throws Exception {
        Path data = directory.toPath().resolve("data");
        String prefix = "cases/a b+c %41 é/" + directory.getName() + "/data";
        minio.uploadDirectory(prefix, data);
        List<String> lines = Files.readAllLines(directory.toPath().resolve("case.sql"));
        List<String> queries = IntStream.range(1, lines.size())
                .filter(i -> lines.get(i - 1).matches("query|(error|digest) .*"))
                .mapToObj(lines::get)
                .toList();
        try (Connection localConnection = Sql.connect(data);
                Connection s3Connection = connect(prefix)) {
            assertThat(queries)
                    .isNotEmpty()
                    .allSatisfy(sql -> assertThat(queryRowsOrError(s3Connection, sql))
                            .as(sql)
                            .isEqualTo(queryRowsOrError(localConnection, sql)));
        }
    }

    private static List<String> queryRowsOrError(Connection connection, String sql) {
        try {
            return Sql.readRows(connection, sql);
        } catch (SQLException e) {
            return List.of("error", e.getSQLState());
        }
    }
}

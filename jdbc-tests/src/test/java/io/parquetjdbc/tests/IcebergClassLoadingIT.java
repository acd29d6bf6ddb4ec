package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.workloads.IcebergTableWriter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The classes of Iceberg that the single jar loads. */
class IcebergClassLoadingIT {
    private final Set<String> loadedClassNames = ConcurrentHashMap.newKeySet();

    @Test
    void loadsIcebergOnlyForItsTablesAndStartsNoThreadPool(@TempDir Path directory) throws Exception {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 3, parseColumns("id long"), spec -> spec.bucket("id", 1));
        DataFile dataFile = fixture.appendRows(row(1L), row(2L));
        fixture.commitDeletes(IcebergTableWriter.writeDeletionVector(fixture.table, dataFile, position -> position == 0)
                .orElseThrow());
        try (URLClassLoader loader = createRecordingClassLoader()) {
            Driver driver = (Driver) loader.loadClass("io.parquetjdbc.ParquetDriver")
                    .getConstructor()
                    .newInstance();
            assertThat(queryRows(driver, Subprocesses.PROJECT_ROOT.resolve("samples"), "SELECT count(*) FROM trips"))
                    .containsExactly("5000");
            assertThat(loadedClassNames)
                    .isNotEmpty()
                    .noneMatch(name -> name.matches(".*\\.(iceberg|avro|caffeine|databind)\\..*"));

            assertThat(queryRows(driver, directory, "FROM t WHERE id IN (1, 2)"))
                    .containsExactly("2");
            assertThat(loadedClassNames)
                    .contains("io.parquetjdbc.shaded.org.apache.iceberg.ManifestReader")
                    .noneMatch(name -> name.endsWith(".iceberg.util.ThreadPools"));
        }
    }

    private URLClassLoader createRecordingClassLoader() throws IOException {
        return new URLClassLoader(new URL[] {Subprocesses.JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loadedClassNames.add(name);
                return super.findClass(name);
            }
        };
    }

    private static List<String> queryRows(Driver driver, Path location, String sql) throws SQLException {
        try (Connection connection = driver.connect("jdbc:parquet:" + location + "?warmup=false", new Properties())) {
            return Sql.readRows(connection, sql);
        }
    }
}

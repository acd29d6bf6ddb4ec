package io.parquetjdbc.shell;

import io.parquetjdbc.session.warmup.WarmupWorkload;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Runs the warm-up's workload, and typical statements in the shell, to record classes and method profiles for the launcher's AOT cache. */
final class AotTrainingRun {
    private static final String STATEMENTS = """
            !tables
            !describe trips
            SELECT count(*) FROM trips;
            SELECT * FROM trips LIMIT 3;
            SELECT * FROM trips WHERE trip_id = 7 OR payment LIKE 'c%' AND pickup_at >= '2024-01-01' ORDER BY fare DESC LIMIT 3;
            !outputformat csv
            SELECT name, count(DISTINCT payment), sum(fare), avg(miles), min(pickup_at), max(passengers)
            FROM trips JOIN zones USING (zone_id) WHERE miles BETWEEN 1 AND 9 GROUP BY ALL HAVING count(*) > 1 ORDER BY 2;
            !outputformat json
            WITH days AS (SELECT CAST(pickup_at AS DATE) AS day, round(sum(miles), 1) AS miles FROM trips GROUP BY 1)
            SELECT DISTINCT day, rank() OVER (ORDER BY miles), CASE WHEN miles > 1 THEN 'far' END FROM days
            WHERE day IN (SELECT CAST(pickup_at AS DATE) FROM trips WHERE zone_id IN (1, 2));
            """;

    private static final int WARMUP_STEP_COUNT = 120;

    private AotTrainingRun() {}

    /** The prompt and the explorer cannot run without a terminal, so their classes are only loaded. */
    private static void loadInteractiveClasses() throws IOException, ClassNotFoundException {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.matches(".*(parquet-shell|jline-terminal|jline-reader)[^/]*\\.jar")) {
                try (JarFile jar = new JarFile(entry)) {
                    for (JarEntry file : Collections.list(jar.entries())) {
                        if (file.getName().matches("(io|org)/.*\\.class")) {
                            Class.forName(
                                    file.getName().replaceFirst("\\.class$", "").replace('/', '.'),
                                    false,
                                    AotTrainingRun.class.getClassLoader());
                        }
                    }
                }
            }
        }
    }

    static void main() throws IOException, ClassNotFoundException {
        WarmupWorkload workload = new WarmupWorkload();
        for (int i = 0; i < WARMUP_STEP_COUNT; i++) {
            workload.runStep(new AtomicBoolean());
        }
        loadInteractiveClasses();
        Shell.main(new String[] {"-e", STATEMENTS});
    }
}

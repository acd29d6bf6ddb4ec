package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.parquetjdbc.ParquetDriver;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.calcite.sql.parser.SqlParser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.regions.Region;

/** Checks the contents of the shaded jar. */
@Tag("slow")
class JarContentsIT {
    private static final long MAX_JAR_BYTES = 50_000_000;
    private static final short JAVA_25_CLASS_VERSION = 69;

    private static List<String> listEntries() throws IOException {
        try (ZipFile jar = new ZipFile(Subprocesses.JAR.toFile())) {
            return jar.stream().map(ZipEntry::getName).toList();
        }
    }

    private static Path getCodeSource(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .normalize();
    }

    @Test
    void containsNativeLibrariesWithinSizeLimit() throws IOException {
        assertThat(Files.size(Subprocesses.JAR)).isLessThanOrEqualTo(MAX_JAR_BYTES);
        assertThat(listEntries().stream()
                        .filter(name -> name.contains("/libzstd-jni"))
                        .map(name -> name.replaceFirst("/lib.*", "")))
                .contains(
                        "linux/amd64", "linux/aarch64", "darwin/x86_64", "darwin/aarch64", "win/amd64", "win/aarch64");
        assertThat(listEntries().stream().filter(name -> name.matches("lib/.*brotli\\.\\w+")))
                .hasSize(5);
        assertThat(listEntries().stream().filter(name -> name.matches("native/.*jlibdeflate\\.\\w+")))
                .hasSize(5);
    }

    @Test
    void relocatesDependenciesAndIncludesNotices() throws IOException {
        assertThat(listEntries()).contains("META-INF/LICENSE", "META-INF/NOTICE", "META-INF/THIRD-PARTY.txt");
        assertThat(
                        listEntries().stream()
                                .filter(
                                        name -> name.endsWith(".class")
                                                && !name.startsWith("io/parquetjdbc/")
                                                && !name.matches(
                                                        "com/(github/luben/zstd|fulcrumgenomics/jlibdeflate|aayushatharva/brotli4j/decoder)/.*")))
                .isEmpty();
    }

    /** A new library release may require a newer Java, which otherwise fails only when the class is loaded. */
    @Test
    void java25CanLoadEveryClass() throws IOException {
        try (ZipFile jar = new ZipFile(Subprocesses.JAR.toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    byte[] header = jar.getInputStream(entry).readNBytes(8);
                    assertThat(ByteBuffer.wrap(header).getShort(6))
                            .as(entry.getName())
                            .isLessThanOrEqualTo(JAVA_25_CLASS_VERSION);
                }
            }
        }
    }

    /** DBeaver offers every public, concrete driver that it finds in a jar. */
    @Test
    void exposesExactlyOneDriver() throws IOException {
        try (URLClassLoader loader = Subprocesses.createIsolatedClassLoader()) {
            assertThat(listEntries().stream()
                            .filter(name -> name.endsWith(".class"))
                            .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
                            .filter(name -> isPublicConcreteDriver(name, loader)))
                    .containsExactly("io.parquetjdbc.ParquetDriver");
        }
    }

    private static boolean isPublicConcreteDriver(String name, ClassLoader loader) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            return Driver.class.isAssignableFrom(type)
                    && Modifier.isPublic(type.getModifiers())
                    && !Modifier.isAbstract(type.getModifiers());
        } catch (ClassNotFoundException | LinkageError e) {
            // The class extends one from an absent optional library, so no tool can load it either.
            return false;
        }
    }

    /** {@code getDeclaredMethods} makes the JVM verify the class. */
    @Test
    void generatedLambdaClassesPassVerification() throws Exception {
        List<String> names = listEntries().stream()
                .filter(name -> name.matches(".*\\$\\$L\\d+\\.class"))
                .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
                .flatMap(name -> Stream.of(name, name.replaceFirst("\\$\\$L\\d+$", "")))
                .distinct()
                .toList();
        assertThat(names).anyMatch(name -> name.contains(".engine.")).anyMatch(name -> name.contains(".calcite."));
        try (URLClassLoader loader = Subprocesses.createIsolatedClassLoader()) {
            for (String name : names) {
                try {
                    assertThat(Class.forName(name, false, loader).getDeclaredMethods())
                            .isNotEmpty();
                } catch (NoClassDefFoundError e) {
                    assertThat(name + " " + e.getMessage())
                            .as("Only shaded libraries may reference missing classes, apart from jdk.incubator.vector")
                            .containsAnyOf(".shaded.", "jdk/incubator/vector");
                }
            }
        }
    }

    /** Jar minimization keeps all project classes, but only the reachable classes of libraries. */
    @Test
    void containsEveryReferencedShadedClass() throws IOException {
        try (JarFile jar = new JarFile(Subprocesses.JAR.toFile())) {
            List<String> referencedClasses = new ClassFileImporter()
                            .withImportOption(location ->
                                    location.contains("!/io/parquetjdbc/") && !location.contains("/shaded/"))
                            .importJar(jar)
                            .stream()
                            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                            .map(dependency -> dependency
                                    .getTargetClass()
                                    .getBaseComponentType()
                                    .getName())
                            .filter(name -> name.startsWith("io.parquetjdbc.shaded."))
                            .distinct()
                            .toList();
            assertThat(referencedClasses)
                    .isNotEmpty()
                    .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
        }
    }

    @Test
    void coexistsWithUnshadedCalciteGuavaAndAwsSdk() throws Exception {
        assertThat(getCodeSource(ParquetDriver.class)).isEqualTo(Subprocesses.JAR);
        assertThat(List.of(
                        getCodeSource(SqlParser.class),
                        getCodeSource(ImmutableList.class),
                        getCodeSource(Region.class)))
                .doesNotContain(Subprocesses.JAR);
        assertThat(SqlParser.create("values 1").parseQuery().getKind().name()).isEqualTo("VALUES");
        assertThat(Region.of("eu-west-1").metadata().description()).contains("Ireland");
        assertThat(Sql.readRows(Subprocesses.PROJECT_ROOT.resolve("samples"), "SELECT count(*) FROM trips"))
                .containsExactly("5000");
    }
}

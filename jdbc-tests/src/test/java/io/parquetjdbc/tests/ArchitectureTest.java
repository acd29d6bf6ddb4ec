package io.parquetjdbc.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.parquetjdbc.annotation.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.parquetjdbc";
    private static final JavaClasses MAIN_CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/")
                    && !location.contains("-tests.jar")
                    && !location.contains("/parquetjdbc/workloads/")
                    && !location.contains("/parquetjdbc/build/"))
            .importPackages(ROOT);

    private static String[] toPackagePatterns(String... names) {
        return Stream.of(names).map(name -> ROOT + "." + name + "..").toArray(String[]::new);
    }

    /** A module, its packages relative to {@link #ROOT}, and the modules that it may depend on, separated by spaces. */
    private record ModuleRule(String name, String packages, String dependencies) {}

    private static final List<ModuleRule> MODULES = List.of(
            new ModuleRule(
                    "common", "annotation batch buffer crypto error filter runtime storage table type vector", ""),
            new ModuleRule("reader", "reader", "common"),
            new ModuleRule("writer", "writer", "common reader"),
            new ModuleRule("http", "http", "common"),
            new ModuleRule("s3", "s3", "common http"),
            new ModuleRule("expression", "expression", "common"),
            new ModuleRule("records", "records", "common expression reader writer"),
            new ModuleRule("engine", "engine optimizer cancellation", "common expression"),
            new ModuleRule("catalog", "catalog config", "common expression engine reader writer"),
            new ModuleRule("text", "text", "common expression reader catalog"),
            new ModuleRule("delta", "delta", "common expression reader catalog"),
            new ModuleRule("iceberg", "iceberg", "common reader catalog http s3"),
            new ModuleRule("calcite-adapter", "calcite sql", "common expression engine reader catalog"),
            new ModuleRule("session", "session", "common expression engine reader writer catalog calcite-adapter"),
            new ModuleRule("driver", "driver progress", "common expression records catalog session"),
            new ModuleRule("avro", "avro", "common reader"),
            new ModuleRule("arrow", "arrow", "common reader"),
            new ModuleRule("shell", "shell", "common session driver"));

    private static String getModuleName(JavaClass type) {
        String name = type.getPackageName();
        if (name.equals(ROOT)) {
            return "driver";
        }
        String topPackage = name.substring(ROOT.length() + 1).replaceFirst("\\..*", "");
        return MODULES.stream()
                .filter(module -> List.of(module.packages().split(" ", -1)).contains(topPackage))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is in no module"))
                .name();
    }

    @Test
    void modulesDependOneWay() {
        for (ModuleRule module : MODULES) {
            List<String> allowed = List.of((module.name() + " " + module.dependencies()).split(" ", -1));
            List<JavaClass> members = MAIN_CLASSES.stream()
                    .filter(type -> getModuleName(type).equals(module.name()))
                    .toList();
            assertThat(members).as(module.name()).isNotEmpty();
            assertThat(members.stream()
                            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                            .filter(dependency -> MAIN_CLASSES.contain(
                                    dependency.getTargetClass().getName()))
                            .filter(dependency -> !allowed.contains(getModuleName(dependency.getTargetClass())))
                            .map(Dependency::getDescription))
                    .as(module.name())
                    .isEmpty();
        }
    }

    @Test
    void everyPackageIsInternalOrDocumented() throws IOException {
        Set<String> apiPackages = new HashSet<>();
        for (String row : Files.readAllLines(Path.of("../docs/api.md"))) {
            if (row.startsWith("| `")) {
                List<String> names = Pattern.compile("`([\\w.]+)`")
                        .matcher(row)
                        .results()
                        .map(name -> name.group(1))
                        .toList();
                apiPackages.add(names.getFirst());
                assertThat(names.subList(1, names.size()))
                        .allMatch(name -> MAIN_CLASSES.contain(names.getFirst() + "." + name));
            }
        }
        assertThat(MAIN_CLASSES.stream()
                        .map(JavaClass::getPackage)
                        .filter(javaPackage -> !javaPackage.isAnnotatedWith(Internal.class))
                        .map(JavaPackage::getName)
                        .distinct()
                        .filter(name -> !name.equals(ROOT + ".sql.grammar")))
                .containsExactlyInAnyOrderElementsOf(apiPackages);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(MAIN_CLASSES);
    }

    @Test
    void onlyTheAdapterAndTheDriverUseCalcite() {
        noClasses()
                .that()
                .resideOutsideOfPackages(toPackagePatterns("sql", "calcite", "driver"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.calcite..")
                .check(MAIN_CLASSES);
    }

    @Test
    void onlyTheDriverAndItsClientsUseJdbc() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        ROOT,
                        ROOT + ".driver..",
                        ROOT + ".records",
                        ROOT + ".shell..",
                        ROOT + ".avro..",
                        ROOT + ".arrow..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(MAIN_CLASSES);
    }

    @Test
    void nothingUsesHadoopOrParquetJava() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.hadoop..", "org.apache.parquet..")
                .check(MAIN_CLASSES);
    }
}

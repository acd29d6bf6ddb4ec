<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>
  <description>Someone else's project, with the dependencies that docs/clients.md gives. See check-release.</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>thin</id>
      <dependencies>
        <dependency>
          <groupId>io.parquetjdbc</groupId>
          <artifactId>parquet-jdbc</artifactId>
          <version>${parquet-jdbc.version}</version>
        </dependency>
        <!-- An application brings its own SLF4J binding. -->
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-nop</artifactId>
          <version>2.0.20</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>single</id>
      <dependencies>
        <dependency>
          <groupId>io.parquetjdbc</groupId>
          <artifactId>parquet-jdbc</artifactId>
          <version>${parquet-jdbc.version}</version>
          <classifier>all</classifier>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.parquetjdbc</groupId>
    <artifactId>parquet-jdbc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>engine</artifactId>
  <description>Logical and physical plans, the optimizer, and vectorized operators that spill.</description>

  <properties>
    <test.jit>-XX:+TieredCompilation</test.jit>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.parquetjdbc</groupId>
      <artifactId>expression</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.parquetjdbc</groupId>
      <artifactId>build-tools</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>${guava.version}</version>
    </dependency>
    <dependency>
      <groupId>io.parquetjdbc</groupId>
      <artifactId>parquet-reader</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <arguments>
            <argument>${project.build.outputDirectory}/io/parquetjdbc/engine</argument>
            <argument>${project.build.outputDirectory}/io/parquetjdbc/optimizer</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

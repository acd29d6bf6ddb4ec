<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.parquetjdbc</groupId>
    <artifactId>parquet-jdbc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>records</artifactId>
  <description>Reads Parquet files and query results into Java records, and writes records to Parquet.</description>

  <dependencies>
    <dependency>
      <groupId>io.parquetjdbc</groupId>
      <artifactId>expression</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.parquetjdbc</groupId>
      <artifactId>parquet-writer</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

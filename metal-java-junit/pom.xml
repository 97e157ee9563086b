<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.metaljava</groupId>
    <artifactId>metal-java-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>metal-java-junit</artifactId>
  <name>metal-java-junit</name>
  <description>A JUnit 5 extension that runs a test on each device, and fails it on a leak</description>

  <properties>
    <!-- Error Prone does not know snippets in files. The doclet checks them. -->
    <errorprone.options>-Xep:InvalidSnippet:OFF</errorprone.options>
    <exports.nothing>false</exports.nothing>
    <api.module>io.github.metaljava.junit</api.module>
    <javadoc.folder>target/apidocs</javadoc.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>
</project>

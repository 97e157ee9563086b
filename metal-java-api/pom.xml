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

  <artifactId>metal-java-api</artifactId>
  <name>metal-java-api</name>
  <description>The public types, the rules and the command list</description>

  <properties>
    <test.jvm.options>-Xmx2g</test.jvm.options>
    <!-- Error Prone knows neither our tags nor snippets in files. The doclet checks both. -->
    <errorprone.options>-Xep:InvalidBlockTag:OFF -Xep:InvalidInlineTag:OFF -Xep:InvalidSnippet:OFF</errorprone.options>
    <exports.nothing>false</exports.nothing>
    <api.module>io.github.metaljava</api.module>
    <javadoc.folder>target/apidocs</javadoc.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <!-- Only so that a build of some modules includes the doclet. This plugin runs just when Javadoc does. -->
        <dependencies>
          <dependency>
            <groupId>io.github.metaljava</groupId>
            <artifactId>metal-java-doclet</artifactId>
            <version>${project.version}</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>
</project>

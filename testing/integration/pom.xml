<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.metaljava</groupId>
    <artifactId>metal-java-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>metal-java-integration</artifactId>
  <description>Runs the conformance suite, stress tests and consumer tests on each backend</description>

  <properties>
    <!-- Races and premature collection show only in optimised code. -->
    <test.jvm.options/>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-native</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-portable</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-junit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-conformance</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-suite</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-stand-in</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-samples</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-doclet</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
      <version>0.29.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>add-javadoc-snippets</id>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../../metal-java-api/src/main/java/io/github/metaljava/snippet-files</source>
                <source>../../metal-java-junit/src/main/java/io/github/metaljava/junit/snippet-files</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

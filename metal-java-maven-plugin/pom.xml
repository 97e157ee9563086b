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

  <artifactId>metal-java-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>metal-java-maven-plugin</name>
  <description>Checks a project's Metal kernels, and generates their Java</description>

  <prerequisites>
    <maven>3.8.7</maven>
  </prerequisites>

  <properties>
    <!-- It runs in Maven's JVM. -->
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
    <plugin.tools.version>3.15.2</plugin.tools.version>
  </properties>

  <dependencies>
    <!-- Never loaded: it is the class path of another JVM. -->
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-cli</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.codehaus.plexus</groupId>
      <artifactId>plexus-utils</artifactId>
      <version>4.0.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.8.7</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <executions>
          <execution>
            <id>default-descriptor</id>
            <phase>none</phase>
          </execution>
          <!-- One phase early, so that "mvn compile" leaves a plugin which the samples can use. -->
          <execution>
            <id>describe</id>
            <phase>compile</phase>
            <goals>
              <goal>descriptor</goal>
            </goals>
            <configuration>
              <goalPrefix>metal-java</goalPrefix>
              <requiredJavaVersion>17</requiredJavaVersion>
              <extractors>
                <extractor>java-annotations</extractor>
              </extractors>
              <mojoDependencies/>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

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

  <artifactId>metal-java-cli</artifactId>
  <name>metal-java-cli</name>
  <description>The metal-java command. Its classes are no API</description>

  <properties>
    <clang>../../../../../org/bytedeco/llvm/${llvm.version}/llvm-${llvm.version}</clang>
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
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.metaljava</groupId>
      <artifactId>metal-java-conformance</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <!-- "java -jar" works where the jar lies in a local Maven repository, among its dependencies. -->
                <manifest>
                  <mainClass>io.github.metaljava.cli.Main</mainClass>
                  <addClasspath>true</addClasspath>
                  <classpathLayoutType>repository</classpathLayoutType>
                  <classpathPrefix>../../../../../</classpathPrefix>
                </manifest>
                <manifestEntries>
                  <!-- Java skips the jars that are missing. -->
                  <Class-Path>${clang}-linux-x86_64.jar ${clang}-linux-arm64.jar ${clang}-macosx-x86_64.jar ${clang}-macosx-arm64.jar</Class-Path>
                  <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  <!-- JBang picks its JDK by this. -->
                  <Build-Jdk>${maven.compiler.release}</Build-Jdk>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

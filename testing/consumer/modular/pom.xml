<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>example</groupId>
    <artifactId>consumer</artifactId>
    <version>1</version>
  </parent>

  <artifactId>modular</artifactId>

  <build>
    <plugins>
      <plugin>
        <groupId>io.github.metaljava</groupId>
        <artifactId>metal-java-maven-plugin</artifactId>
        <version>${metal.version}</version>
        <configuration>
          <packageName>example</packageName>
          <macros>
            <SCALE>3</SCALE>
            <SCALED/>
          </macros>
          <includeFolders>
            <includeFolder>src/main/include</includeFolder>
          </includeFolders>
          <excludes>
            <exclude>**/unfinished.metal</exclude>
          </excludes>
          <kernels>
            <kernel>scale*</kernel>
          </kernels>
          <languageVersion>3.0</languageVersion>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

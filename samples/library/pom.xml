<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own that uses the library. It is no module of Afterack's build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>control-plane</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.afterack</groupId>
      <artifactId>afterack-control-plane</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
      <version>1.85.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dafterack.repository=URL names the repository that the library was deployed to. -->
    <profile>
      <id>deployed</id>
      <activation>
        <property>
          <name>afterack.repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>afterack</id>
          <url>${afterack.repository}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>
</project>

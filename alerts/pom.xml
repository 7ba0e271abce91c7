<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.afterack</groupId>
    <artifactId>afterack-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>afterack-alerts</artifactId>
  <description>Turns the fleet's problems into notifications.</description>

  <dependencies>
    <dependency>
      <groupId>dev.afterack</groupId>
      <artifactId>afterack-health-model</artifactId>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>module-boundary</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>alerts may use health-model and Vert.x only.</message>
                  <excludes>
                    <exclude>dev.afterack</exclude>
                    <exclude>io.grpc</exclude>
                    <exclude>io.envoyproxy.controlplane</exclude>
                  </excludes>
                  <includes>
                    <include>dev.afterack:afterack-health-model</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

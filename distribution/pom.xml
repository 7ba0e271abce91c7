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

  <artifactId>afterack-distribution</artifactId>
  <packaging>pom</packaging>
  <description>The release archive, and the directory that the container holds.</description>

  <properties>
    <root>${project.basedir}/..</root>
    <notices>${project.build.directory}/notices</notices>
    <home>${project.build.directory}/afterack</home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.afterack</groupId>
      <artifactId>afterack-server</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>add-third-party</goal>
            </goals>
            <configuration>
              <acceptPomPackaging>true</acceptPomPackaging>
              <excludedGroups>dev\.afterack</excludedGroups>
              <excludedScopes>test</excludedScopes>
              <failOnMissing>true</failOnMissing>
              <force>true</force>
              <outputDirectory>${notices}</outputDirectory>
              <sortArtifactByName>true</sortArtifactByName>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- In the one jar, the libraries' licence files overwrite each other. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.afterack</excludeGroupIds>
              <includes>*LICENSE*,*NOTICE*,META-INF/*LICENSE*,META-INF/*NOTICE*,META-INF/license*/**</includes>
              <outputDirectory>${notices}/licenses</outputDirectory>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${home}"/>
                <copy file="${root}/server/target/afterack.jar" todir="${home}/lib"/>
                <copy file="${project.basedir}/src/main/bin/afterack" todir="${home}/bin"/>
                <copy file="${project.basedir}/src/main/bin/jvm.sh" todir="${home}/lib"/>
                <copy todir="${home}" includeEmptyDirs="false">
                  <fileset dir="${root}" includes="LICENSE README.md docs/**"/>
                  <fileset dir="${notices}"/>
                </copy>
                <copy todir="${home}/licenses/dashboard">
                  <fileset dir="${root}/web-ui/node_modules"
                           includes="@dagrejs/*/LICENSE diff/LICENSE preact/LICENSE uplot/LICENSE"/>
                </copy>
                <mkdir dir="${home}/completion"/>
                <java classname="picocli.AutoComplete" classpath="${home}/lib/afterack.jar"
                      fork="true" failonerror="true">
                  <arg value="--completionScript=${home}/completion/afterack.sh"/>
                  <arg value="dev.afterack.server.cli.AfterackCommand"/>
                </java>
                <!-- Whatever the umask, since the container runs as another user. -->
                <chmod perm="u=rwX,go=rX" type="both" dir="${project.build.directory}" includes="afterack/**"/>
                <chmod perm="755" file="${home}/bin/afterack"/>
                <tar destfile="${project.build.directory}/afterack-${project.version}.tar.gz"
                     compression="gzip" longfile="posix">
                  <tarfileset dir="${home}" prefix="afterack-${project.version}" excludes="bin/*"/>
                  <tarfileset dir="${home}" prefix="afterack-${project.version}" includes="bin/*" filemode="755"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

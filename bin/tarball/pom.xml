<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>distribution</artifactId>
  <description>The tarball and the Debian package, and tests that use them as a user would.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
    <tarball>${project.build.directory}/${project.build.finalName}.tar.gz</tarball>
    <deb>${project.build.directory}/ringway_${project.version}_${deb.architecture}.deb</deb>
    <deb.architecture>amd64</deb.architecture>
    <deb.jffi>libjffi-x86_64.so</deb.jffi>
    <deb.maintainer>Ringway project &lt;maintainers@ringway.invalid&gt;</deb.maintainer>
  </properties>

  <dependencies>
    <!-- These three only order the build. -->
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>benchmarks</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>socket-shim</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>stats-reader</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>stats-shm</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- For the sample project, whose Gradle runs offline and brings none. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Old on purpose: an application's own libraries. jnr-ffi brings an old jffi and ASM. -->
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
      <version>2.2.16</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.1.9</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>ringway-${project.version}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>stage</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- Out of ringway.jar, which loads the library beside it only if it equals its own. -->
                <unzip src="${project.basedir}/../../socket-shim/target/ringway.jar" dest="${project.build.directory}/jffi">
                  <patternset includes="META-INF/ringway/private/jni/*/*.so"/>
                  <regexpmapper from="/([^/]+)-Linux/" to="libjffi-\1.so"/>
                </unzip>

                <tstamp>
                  <format property="day" pattern="yyyy-MM-dd" timezone="UTC"/>
                  <format property="moment" pattern="EEE, dd MMM yyyy HH:mm:ss Z" locale="en" timezone="UTC"/>
                </tstamp>
                <filterset id="release">
                  <filter token="VERSION" value="${project.version}"/>
                  <filter token="MAINTAINER" value="${deb.maintainer}"/>
                  <filter token="DAY" value="${day}"/>
                  <filter token="MOMENT" value="${moment}"/>
                </filterset>
                <copy file="src/man/ringway.1" todir="${project.build.directory}/man" overwrite="true">
                  <filterset refid="release"/>
                </copy>
                <copy file="../../stats-reader/target/ringway-stats.1" todir="${project.build.directory}/man"/>

                <!-- Debian wants these at gzip's highest level, which Ant's own task cannot give. -->
                <delete dir="${project.build.directory}/gzipped"/>
                <copy todir="${project.build.directory}/gzipped/man/man1">
                  <fileset dir="${project.build.directory}/man"/>
                </copy>
                <copy file="src/deb/changelog" todir="${project.build.directory}/gzipped/doc/ringway">
                  <filterset refid="release"/>
                </copy>
                <exec executable="gzip" failonerror="true">
                  <arg line="-9 -n -r"/>
                  <arg file="${project.build.directory}/gzipped"/>
                </exec>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <descriptors>
            <descriptor>src/assembly/tarball.xml</descriptor>
          </descriptors>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
          <overrideUid>0</overrideUid>
          <overrideGid>0</overrideGid>
          <overrideUserName>root</overrideUserName>
          <overrideGroupName>root</overrideGroupName>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- After the assembly, whose tarball it repacks. It needs no dpkg. -->
        <groupId>org.vafer</groupId>
        <artifactId>jdeb</artifactId>
        <configuration>
          <deb>${deb}</deb>
          <attach>false</attach>
          <changesEnabled>false</changesEnabled>
          <dataSet>
            <!-- The scripts find lib beside bin, so the two keep the tarball's layout. -->
            <data>
              <src>${tarball}</src>
              <type>archive</type>
              <includes>*/bin/*,*/lib/*.jar,*/lib/*.properties,*/lib/${deb.jffi}</includes>
              <mapper>
                <type>perm</type>
                <strip>1</strip>
                <prefix>/usr/lib/ringway</prefix>
              </mapper>
            </data>
            <data>
              <type>link</type>
              <linkName>/usr/bin/ringway</linkName>
              <linkTarget>../lib/ringway/bin/ringway</linkTarget>
            </data>
            <data>
              <type>link</type>
              <linkName>/usr/bin/ringway-stats</linkName>
              <linkTarget>../lib/ringway/bin/ringway-stats</linkTarget>
            </data>
            <data>
              <src>${tarball}</src>
              <type>archive</type>
              <includes>*/CHANGELOG.md,*/docs/**,*/config/**</includes>
              <mapper>
                <type>perm</type>
                <strip>1</strip>
                <prefix>/usr/share/doc/ringway</prefix>
              </mapper>
            </data>
            <data>
              <src>${project.basedir}/src/etc/ringway.properties</src>
              <type>file</type>
              <conffile>true</conffile>
              <mapper>
                <type>perm</type>
                <prefix>/etc/ringway</prefix>
              </mapper>
            </data>
            <data>
              <src>${project.basedir}/src/deb/share</src>
              <type>directory</type>
              <mapper>
                <type>perm</type>
                <prefix>/usr/share</prefix>
              </mapper>
            </data>
            <data>
              <src>${project.build.directory}/gzipped</src>
              <type>directory</type>
              <mapper>
                <type>perm</type>
                <prefix>/usr/share</prefix>
              </mapper>
            </data>
          </dataSet>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>jdeb</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <tarball>${tarball}</tarball>
            <deb>${deb}</deb>
            <release>${project.version}</release>
            <maven.home>${maven.home}</maven.home>
            <maven.repository>${settings.localRepository}</maven.repository>
            <checkout>${project.basedir}/../..</checkout>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>arm64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <deb.architecture>arm64</deb.architecture>
        <deb.jffi>libjffi-aarch64.so</deb.jffi>
      </properties>
    </profile>
    <profile>
      <id>slow</id>
      <dependencies>
        <!-- Only makes a parallel build wait, so that slow tests have the cores to themselves. -->
        <dependency>
          <groupId>io.ringway</groupId>
          <artifactId>benchmarks-peers</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

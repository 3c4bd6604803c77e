<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>socket-shim</artifactId>
  <description>The selector provider, its channels and the agent.</description>

  <properties>
    <packaged.jar>${project.build.directory}/ringway.jar</packaged.jar>
    <!-- PrivateClassLoader reads this folder of the jar, and expects this suffix. -->
    <private.root>${project.build.directory}/private</private.root>
    <private.folder>${private.root}/META-INF/ringway/private</private.folder>
    <private.suffix>.bytecode</private.suffix>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>accel-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.ringway</groupId>
      <artifactId>config</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>ringway</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <outputDirectory>${private.folder}</outputDirectory>
          <includeScope>runtime</includeScope>
          <fileMappers>
            <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.RegExpFileMapper">
              <pattern>\.class$</pattern>
              <replacement>${private.suffix}</replacement>
            </fileMapper>
          </fileMappers>
        </configuration>
        <executions>
          <execution>
            <id>hide-libraries</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>com.github.jnr,org.ow2.asm</includeGroupIds>
              <includes>jnr/**,com/kenai/**,org/objectweb/**,jni/x86_64-Linux/*,jni/aarch64-Linux/*</includes>
              <excludes>**/aix/**,**/darwin/**,**/dragonflybsd/**,**/freebsd/**,**/openbsd/**,**/solaris/**,**/windows/**</excludes>
            </configuration>
          </execution>
          <execution>
            <id>hide-bindings</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>accel-runtime</includeArtifactIds>
              <includes>io/ringway/internal/os/jnr/**</includes>
              <overWriteReleases>true</overWriteReleases>
              <overWriteSnapshots>true</overWriteSnapshots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <!-- Otherwise a second build would shade the shaded jar, and keep its old classes. -->
              <forceCreation>true</forceCreation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <!-- The shade plugin adds the other modules' sources, and attaches the result. -->
          <attach>false</attach>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createSourcesJar>true</createSourcesJar>
              <artifactSet>
                <includes>
                  <include>io.ringway:*</include>
                  <include>org.hdrhistogram:HdrHistogram</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.HdrHistogram</pattern>
                  <shadedPattern>io.ringway.internal.hdrhistogram</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <!-- One for each module: a wildcard would look for this one's unattached sources. -->
                <filter>
                  <artifact>io.ringway:config</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.ringway:stats-shm</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.ringway:accel-runtime</artifact>
                  <excludes>
                    <exclude>io/ringway/internal/os/jnr/*.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.hdrhistogram:HdrHistogram</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Title>Ringway</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <Automatic-Module-Name>io.ringway</Automatic-Module-Name>
                    <Premain-Class>io.ringway.Agent</Premain-Class>
                    <Can-Retransform-Classes>true</Can-Retransform-Classes>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE</resource>
                  <file>${project.basedir}/../LICENSE</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Adds the private folder, and stores the jar: inflating classes delays a program's start. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>finish-jar</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <move file="${packaged.jar}" tofile="${packaged.jar}.deflated"/>
                <jar destfile="${packaged.jar}" compress="false" filesetmanifest="merge">
                  <zipfileset src="${packaged.jar}.deflated"/>
                  <fileset dir="${private.root}"/>
                </jar>
                <delete file="${packaged.jar}.deflated"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <packaged.jar>${packaged.jar}</packaged.jar>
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
</project>

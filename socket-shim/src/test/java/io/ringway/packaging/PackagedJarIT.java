package io.ringway.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** ringway.jar needs nothing beside it, and clashes with nothing beside it. */
class PackagedJarIT {
  static final int DESCRIPTOR_LIMIT = 128;

  private static final String JAR = System.getProperty("packaged.jar");
  private static final String PROBE_AND_JAR =
      Path.of(JAR).resolveSibling("test-classes") + ":" + JAR;
  private static final String OWN_JDK = System.getProperty("java.home");
  private static final List<String> FEW_DESCRIPTORS =
      List.of("prlimit", "--nofile=" + DESCRIPTOR_LIMIT);

  @TempDir Path folder;
  private Path temp;

  static List<String> jdks() {
    return List.of(System.getenv().getOrDefault("TEST_JDKS", OWN_JDK).split(":", -1));
  }

  @BeforeEach
  void makeTempFolder() throws IOException {
    temp = Files.createDirectory(folder.resolve("temp"));
  }

  @Test
  void showsNoForeignClassAndNoService() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
      assertThat(files)
          .contains("META-INF/LICENSE", "META-INF/THIRD-PARTY-NOTICES.txt")
          .allMatch(name -> name.startsWith(name.endsWith(".class") ? "io/ringway/" : "META-INF/"))
          .noneMatch(
              name ->
                  name.startsWith("META-INF/services")
                      || name.startsWith("io/ringway/internal/os/jnr/"));
      assertThat(jar.getManifest().getMainAttributes().getValue("Premain-Class"))
          .isEqualTo("io.ringway.internal.agent.Premain");
    }
  }

  @Test
  void premainClassLoadsOnJava8() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      String premain = jar.getManifest().getMainAttributes().getValue("Premain-Class");
      JarEntry entry = jar.getJarEntry(premain.replace('.', '/') + ".class");
      ByteBuffer code = ByteBuffer.wrap(jar.getInputStream(entry).readAllBytes());
      assertThat(code.getShort(6)).as("major version").isEqualTo((short) 52);
    }
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void takesNothingFromTheApplicationAndLeavesNoTrace(String jdk) throws Exception {
    Path application = folder.resolve("application");
    for (String file :
        List.of(
            "jnr/ffi/LibraryLoader.class",
            "com/kenai/jffi/internal/StubLoader.class",
            "org/objectweb/asm/ClassWriter.class",
            "jni/x86_64-Linux/libjffi-1.2.so",
            "jni/aarch64-Linux/libjffi-1.2.so")) {
      Files.createDirectories(application.resolve(file).getParent());
      Files.writeString(application.resolve(file), "fails if it is ever loaded");
    }
    assertThat(probe(List.of(), jdk, application + ":" + PROBE_AND_JAR, "")).isEqualTo("read 42");
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void sameHostCallsLoadNothingThatIsSlowToStart() throws Exception {
    String loaded =
        run(
            List.of(),
            OWN_JDK + "/bin/java",
            "-verbose:class",
            "-cp",
            PROBE_AND_JAR,
            BindingsProbe.class.getName());
    assertThat(loaded)
        .contains("read 42", " com.kenai.jffi.Invoker ")
        .doesNotContain(" jnr.ffi.", " org.objectweb.", "StubLoader", "SecureRandom");
  }

  @Test
  void worksWhenTheJarIsUnpacked() throws Exception {
    Path unpacked = folder.resolve("unpacked");
    try (JarFile jar = new JarFile(JAR)) {
      for (JarEntry entry : jar.stream().filter(entry -> !entry.isDirectory()).toList()) {
        Path file = unpacked.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(jar.getInputStream(entry), file);
      }
    }
    String classPath = PROBE_AND_JAR.replace(JAR, unpacked.toString());
    assertThat(probe(List.of(), OWN_JDK, classPath, "")).isEqualTo("read 42");
  }

  @Test
  void worksBesideALoadedJnr() throws Exception {
    String withJnr = PROBE_AND_JAR + ":" + System.getProperty("java.class.path");
    assertThat(probe(List.of(), OWN_JDK, withJnr, "own-jnr")).isEqualTo("read 42");
  }

  @Test
  void noexecTempFolderIsNamedAsTheCause() throws Exception {
    List<String> mounted =
        List.of(
            "unshare",
            "-Urm",
            "sh",
            "-c",
            "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"",
            temp.toString());
    assumeTrue(run(mounted, "echo", "mounted").equals("mounted"), "needs user namespaces");
    assertThat(probe(mounted, OWN_JDK, PROBE_AND_JAR, ""))
        .contains(temp + " is mounted noexec")
        .hasLineCount(1);
  }

  @Test
  void lackOfDescriptorsIsNamedAndDoesNotLast() throws Exception {
    assertThat(probe(FEW_DESCRIPTORS, OWN_JDK, PROBE_AND_JAR, "no-descriptors"))
        .startsWith("Cannot load the native bindings")
        .contains("Too many open files")
        .endsWith("\nread 42")
        .hasLineCount(2);
  }

  @Test
  void bytesArriveWhenTheirDescriptorsFindNoRoom() throws Exception {
    assertThat(probe(FEW_DESCRIPTORS, OWN_JDK, PROBE_AND_JAR, "no-room-to-receive"))
        .isEqualTo("1 byte alone");
  }

  private String probe(List<String> wrapper, String jdk, String classPath, String option)
      throws Exception {
    return run(
        wrapper,
        jdk + "/bin/java",
        "--enable-native-access=ALL-UNNAMED",
        // A compiler thread that reads the cgroup's files holds a descriptor, and then frees it.
        "-XX:-UseContainerSupport",
        "-XX:-UseDynamicNumberOfCompilerThreads",
        "-Djava.io.tmpdir=" + temp,
        "-cp",
        classPath,
        BindingsProbe.class.getName(),
        option);
  }

  /** All that the command printed, on either stream. */
  private String run(List<String> wrapper, String... command) throws Exception {
    List<String> line = new ArrayList<>(wrapper);
    line.addAll(List.of(command));
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended").isTrue();
      return Files.readString(output).strip();
    } finally {
      process.destroyForcibly();
    }
  }
}

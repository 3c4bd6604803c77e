package io.ringway.conformance.guest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a JVM where Ringway cannot work, the program runs and is told so in one line. */
@Tag("slow")
class StandAsideIT {
  @TempDir private Path folder;

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  @Tag("smoke")
  void thePropertyWithoutJdkUnsupportedGivesTheJdksChannels(Jdk jdk) throws Exception {
    try (Child child =
        Jvm.on(jdk).ringway().option("--limit-modules=java.base").start(Chat.class)) {
      assertThat(child.ask("channel")).isEqualTo("sun.nio.ch");
      Chats.runEveryKind(child);
      assertThat(Chats.lastWords(child)).singleElement().asString().contains("jdk.unsupported");
    }
  }

  @Test
  void theAgentAndThePropertyTogetherSayItOnce() throws Exception {
    Jvm jvm = Chats.withAgent(Jdk.first()).ringway();
    try (Child child = jvm.option("--limit-modules=java.base,java.instrument").start(Chat.class)) {
      Chats.runEveryKind(child);
      assertThat(Chats.lastWords(child)).singleElement().asString().contains("jdk.unsupported");
    }
  }

  @Test
  void aJdkWithoutEpollGivesItsOtherProvidersChannels() throws Exception {
    try (Child child =
        onAJdkWithout("EPollSelectorProvider")
            .option("-D" + Chats.PROVIDER_KEY + "=" + Jvm.PROVIDER)
            .start(Chat.class)) {
      assertThat(child.ask("channel")).isEqualTo("sun.nio.ch");
      Chats.runEveryKind(child);
      assertThat(Chats.lastWords(child)).singleElement().asString().contains("no epoll provider");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"newConstructorForSerialization", "SourceChannelImpl", "getFDVal", "bufLength"})
  void withoutWhatDevicesUseAllStaysOnTheKernel(String internal) throws Exception {
    try (Child child = onAJdkWithout(internal).set("report", "off").start(Chat.class)) {
      Await.until(
          "streams and datagrams have both tried for a ring",
          () -> {
            Chats.runEveryKind(child);
            return child.standardError().lines().filter(line -> line.startsWith("Ringway:")).count()
                >= 2;
          });
      Chats.runEveryKind(child);
      assertThat(Chats.socketsOnRings(ProcessStats.of(child))).isZero();
      List<String> expected =
          new ArrayList<>(List.of("Ringway: connections", "Ringway: datagrams"));
      if (internal.equals("newConstructorForSerialization")) { // The hooks need it too.
        expected.add("ringway: Sockets that use sun.nio.ch.NioSocketImpl");
        expected.add("ringway: Sockets that use java.net.DatagramSocket");
      }
      assertThat(Chats.lastWords(child))
          .map(line -> line.replaceFirst(" stay on the kernel: this JDK is not as Ringway.*", ""))
          .map(line -> line.replaceFirst(" stay on the kernel: .*NoSuchMethodException.*", ""))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"getIntOption0", "tryClose"})
  void withoutWhatSocketsUseChannelsAreStillAccelerated(String internal) throws Exception {
    try (Child child = onAJdkWithout(internal).start(Chat.class)) {
      Chats.run(child, "socket");
      Chats.runUntilOnRings(child, "tcp", 2);
      assertThat(ProcessStats.of(child).errors())
          .singleElement()
          .asString()
          .contains("class_left_alone");
      assertThat(Chats.lastWords(child))
          .singleElement()
          .asString()
          .contains("Sockets that use sun.nio.ch.NioSocketImpl stay on the kernel");
    }
  }

  @Test
  void withoutTheJdksExitStepsTheReportComesFromAHook() throws Exception {
    Jvm jvm = onAJdkWithout("java.lang.Shutdown").set("log.system", true).set("report", "on");
    try (Child child = jvm.start(Chat.class)) {
      Chats.run(child, "tcp");
      assertThat(Chats.lastWords(child)).first().asString().startsWith("Ringway");
    }
  }

  /** A Ringway that asks for a misspelt name meets what it would on a JDK that renamed it. */
  private Jvm onAJdkWithout(String name) throws IOException {
    Path jar = Files.copy(Jars.ringway(), folder.resolve("ringway.jar"));
    String misspelt = name.substring(0, name.length() - 1) + "_";
    int changed = 0;
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("io/ringway/internal"))) {
      for (Path file :
          files.filter(each -> each.toString().matches(".*/(jdk|divert)/.*class")).toList()) {
        String bytes = Files.readString(file, ISO_8859_1);
        if (bytes.contains(name)) {
          Files.writeString(file, bytes.replace(name, misspelt), ISO_8859_1);
          changed++;
        }
      }
    }
    assertThat(changed).as("classes that name " + name).isPositive();
    return Chats.withAgent(Jdk.first(), jar);
  }
}

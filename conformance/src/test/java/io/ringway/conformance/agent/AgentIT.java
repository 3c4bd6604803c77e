package io.ringway.conformance.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AgentIT {
  private static final String JDKS = "io.ringway.conformance.harness.Jdk#all";
  private static final String JDK_PROVIDER = "sun.nio.ch.EPollSelectorProvider";

  /**
   * Prints its provider, and whether the socket factory is still free. Also an agent that uses NIO.
   */
  public static final class Probe {
    public static void premain(String arguments) throws IOException {
      Selector.open().close();
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) {
      System.out.println(SelectorProvider.provider().getClass().getName());
      Transcript.action("factory", () -> Socket.setSocketImplFactory(null));
    }
  }

  private static Jvm withAgent(Jvm jvm) {
    return jvm.option("-javaagent:" + Jars.ringway());
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void aloneSwitchesChannelsOnSilentlyAndLeavesTheSocketFactoryFree(Jdk jdk) throws Exception {
    try (Child child = withAgent(Jvm.on(jdk)).start(Probe.class)) {
      assertThat(child.finish()).containsExactly(Jvm.PROVIDER, "factory: done");
      assertThat(child.standardError()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void anInvalidSettingStopsTheProgramWithOneLine(Jdk jdk) throws Exception {
    try (Child child = withAgent(Jvm.on(jdk)).set("upgrade", "sometimes").start(Probe.class)) {
      assertStopped(child, "ringway.upgrade=\"sometimes\"");
    }
  }

  @Test
  void argumentsAreRefusedRatherThanIgnored() throws Exception {
    Jvm jvm = Jvm.on(Jdk.first()).option("-javaagent:" + Jars.ringway() + "=sockets=true");
    try (Child child = jvm.start(Probe.class)) {
      assertStopped(child, "takes no arguments");
    }
  }

  @Test
  void warnsAndYieldsToAProviderNamedByTheUser() throws Exception {
    String other = "sun.nio.ch.PollSelectorProvider";
    Jvm jvm = Jvm.on(Jdk.first()).option("-Djava.nio.channels.spi.SelectorProvider=" + other);
    try (Child child = withAgent(jvm).start(Probe.class)) {
      assertThat(child.finish()).startsWith(other);
      assertThat(child.standardError()).hasLineCount(1).contains("already chosen: " + other);
    }
  }

  @Test
  void warnsWhenAnEarlierAgentHasUsedNio(@TempDir Path folder) throws Exception {
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Probe.class.getName());
    Path earlier = folder.resolve("earlier.jar");
    new JarOutputStream(Files.newOutputStream(earlier), manifest).close();

    try (Child child =
        withAgent(Jvm.on(Jdk.first()).option("-javaagent:" + earlier)).start(Probe.class)) {
      assertThat(child.finish()).startsWith(JDK_PROVIDER);
      assertThat(child.standardError()).hasLineCount(1).contains("already chosen: " + JDK_PROVIDER);
    }
  }

  @Test
  void hasNothingToSayUnderSystemAssertions() throws Exception {
    try (Child child = withAgent(Jvm.on(Jdk.first()).option("-esa")).start(Probe.class)) {
      assertThat(child.finish()).containsExactly(Jvm.PROVIDER, "factory: done");
      assertThat(child.standardError()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void warnsAndStandsAsideWithoutTheModuleItNeeds(Jdk jdk) throws Exception {
    Jvm jvm = Jvm.on(jdk).option("--limit-modules=java.base,java.instrument");
    try (Child child = withAgent(jvm).start(Probe.class)) {
      assertThat(child.finish()).containsExactly(JDK_PROVIDER, "factory: done");
      assertThat(child.standardError()).hasLineCount(1).contains("--add-modules=jdk.unsupported");
    }
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void ipv6OnAnIpv4StackIsASocketException(Jdk jdk) throws Exception {
    Jvm jvm = Jvm.on(jdk).option("-Djava.net.preferIPv4Stack=true");
    try (Child plain = jvm.start(Ipv6Probe.class);
        Child child = withAgent(jvm).start(Ipv6Probe.class)) {
      assertThat(child.finish())
          .isEqualTo(plain.finish())
          .hasSize(3)
          .allMatch(line -> line.matches(".*SocketException: .*rotocol family unavailable"));
    }
  }

  public static final class Ipv6Probe {
    @SuppressWarnings("AddressSelection") // A literal has one address.
    public static void main(String[] arguments) {
      var address = new InetSocketAddress("::1", 0);
      Transcript.action("connect", () -> new Socket().connect(address));
      Transcript.action("bind", () -> new Socket().bind(address));
      Transcript.action("listen", () -> new ServerSocket().bind(address));
    }
  }

  @ParameterizedTest
  @MethodSource(JDKS)
  void mainCanStillChooseTheIpStack(Jdk jdk) throws Exception {
    try (Child child = withAgent(Jvm.on(jdk)).start(LateChoiceProbe.class)) {
      assertThat(child.finish()).containsExactly("0.0.0.0");
    }
  }

  /** The JDK reads this property once, when anything first loads its network library. */
  public static final class LateChoiceProbe {
    public static void main(String[] arguments) throws Exception {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("ringway-preload")) {
          thread.join();
        }
      }
      System.setProperty("java.net.preferIPv4Stack", "true");
      try (ServerSocketChannel channel = ServerSocketChannel.open().bind(null)) {
        var local = (InetSocketAddress) channel.getLocalAddress();
        System.out.println(local.getAddress().getHostAddress());
      }
    }
  }

  private static void assertStopped(Child child, String cause) throws Exception {
    assertThat(child.awaitExit()).isEqualTo(1);
    assertThat(child.standardError()).hasLineCount(1).contains(cause);
    assertThatThrownBy(child::nextLine)
        .as("nothing on standard output")
        .hasMessageContaining("ended with status 1");
  }
}

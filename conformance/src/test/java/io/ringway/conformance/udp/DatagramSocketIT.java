package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Suite;
import io.ringway.conformance.harness.Variant;
import io.ringway.conformance.udp.FirstSocket.Way;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The agent puts {@code new DatagramSocket()} on rings, and the program cannot tell. */
class DatagramSocketIT {
  @TestFactory
  Stream<DynamicNode> socketsBehaveAsTheJdks() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of(Variant.JDK, Variant.KERNEL, Variant.STRIDING)
                    .flatMap(variant -> run(variant, jdk)));
  }

  private static Stream<DynamicNode> run(Variant variant, Jdk jdk) {
    String name = variant + " on " + jdk;
    // With the JDK's assertions, one of which is about the class behind a socket.
    Jvm jvm = variant.on(jdk).option("-esa");
    if (variant != Variant.JDK) {
      jvm = withAgent(jvm);
    }
    if (variant.usesRings()) {
      jvm = jvm.set("upgrade", "auto");
    }
    try (Child suite = Suite.start(jvm, PacketSockets.class.getPackageName(), ".*PacketSockets")) {
      return Suite.outcomes(suite).stream().map(outcome -> outcome.replay(name));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(name, e);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AT_ONCE", "INTERRUPTED", "AFTER_A_LISTENER", "AFTER_AN_ADAPTOR"})
  void theFirstSocketIsCarriedWhateverCameBefore(Way way) throws Exception {
    try (Child child = withAgent(Jvm.on(Jdk.last())).start(FirstSocket.class, way)) {
      assertThat(child.nextLine()).isEqualTo("9 " + (way == Way.INTERRUPTED));
      assertThat(ProcessStats.of(child).read().total(Counter.RX_KERNEL_BYTES)).isEqualTo(9);
      assertThat(child.standardError()).isEmpty();
    }
  }

  @Test
  void theSettingLeavesSocketsToTheJdk() throws Exception {
    Jvm jvm = withAgent(Jvm.on(Jdk.first())).set("sockets", false);
    try (Child child = jvm.start(FirstSocket.class, Way.AFTER_AN_ADAPTOR)) {
      assertThat(child.nextLine()).isEqualTo("9 false");
      assertThat(ProcessStats.of(child).read().total(Counter.RX_KERNEL_BYTES)).isZero();
    }
  }

  @Test
  void aProgramsFactoryMakesItsSocketsAndNoAdaptor() throws Exception {
    assertThat(lineOf(withAgent(Jvm.on(Jdk.first())), Way.BY_OWN_FACTORY))
        .isEqualTo("the factory was asked");
  }

  @Test
  void aSocketWithoutRingsTakesOneDescriptor() throws Exception {
    assertThat(lineOf(withAgent(Jvm.on(Jdk.first())), Way.ONE_OF_MANY))
        .isEqualTo(String.valueOf(FirstSocket.MANY));
  }

  private static String lineOf(Jvm jvm, Way way) throws Exception {
    try (Child child = jvm.start(FirstSocket.class, way)) {
      String line = child.nextLine();
      child.finish();
      return line;
    }
  }

  private static Jvm withAgent(Jvm jvm) {
    return jvm.option("-javaagent:" + Jars.ringway(), "--enable-native-access=ALL-UNNAMED");
  }
}

package io.ringway.conformance.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Suite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TransferToIT {
  private static final String TEXT = "0123456789".repeat(2_000);

  /** Sends a file to itself, and prints what arrives. */
  public static final class OneTransfer {
    public static void main(String[] arguments) throws IOException {
      try (FileChannel file = FileChannel.open(Files.writeString(Path.of("text"), TEXT));
          ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          SocketChannel sender = SocketChannel.open(listener.getLocalSocketAddress());
          Socket peer = listener.accept()) {
        file.transferTo(0, file.size(), sender);
        sender.shutdownOutput();
        peer.getInputStream().transferTo(System.out);
        System.out.println();
      }
    }
  }

  /** Waits for a transfer to grow into one write, and prints whether jffi has been loaded. */
  public static final class UntilDiverted {
    public static void main(String[] arguments) throws Exception {
      try (FileChannel file = FileChannel.open(Files.writeString(Path.of("text"), TEXT));
          Connection connection = Connection.on(Connection.Route.PLAIN_PEER)) {
        Await.until(
            "a transfer is one write",
            () -> {
              long before = connection.writes();
              file.transferTo(0, file.size(), connection.sender());
              connection.input().skipNBytes(file.size());
              return connection.writes() == before + 1;
            });
      }
      System.out.println(Files.readString(Path.of("/proc/self/maps")).contains("libjffi"));
    }
  }

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void sendfileNeedsNoNativeCodeAndSoBringsNoWarning(Jdk jdk) throws Exception {
    // As with a remote peer, nothing else has a use for the native bindings.
    Jvm jvm = Jvm.on(jdk).option("-javaagent:" + Jars.ringway()).set("upgrade", "off");
    try (Child child = jvm.start(UntilDiverted.class)) {
      assertThat(child.finish()).containsExactly("false");
      assertThat(child.standardError()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void aRuntimeWithoutTheInstrumentModuleStillSendsFiles(Jdk jdk) throws Exception {
    Jvm jvm = Jvm.on(jdk).ringway().option("--limit-modules=java.base,jdk.unsupported");
    try (Child child = jvm.start(OneTransfer.class)) {
      assertThat(child.finish()).containsExactly(TEXT);
      assertThat(child.standardError()).isEmpty();
    }
  }

  @TestFactory
  Stream<DynamicTest> filesGoInLargeStepsOnEitherPath() {
    return Jdk.all().stream().flatMap(TransferToIT::run);
  }

  private static Stream<DynamicTest> run(Jdk jdk) {
    Jvm jvm =
        Jvm.on(jdk)
            .option("-javaagent:" + Jars.ringway(), "--enable-native-access=ALL-UNNAMED")
            // The JVM would otherwise trust the changed JDK class without a look.
            .option("-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal");
    try (Child suite = Suite.start(jvm, TransferCases.class.getPackageName(), ".*Cases")) {
      return Suite.outcomes(suite).stream().map(outcome -> outcome.replay(jdk.toString()));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(jdk.toString(), e);
    }
  }
}

package io.ringway.conformance.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.RingPair;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FlightRecorderIT {
  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void eachCallOnRingsIsOneOfTheJdksSocketEvents(Jdk jdk) throws Exception {
    try (Child child = Jvm.on(jdk).ringway().start(Recorded.class)) {
      assertThat(child.finish())
          .containsExactly(
              "jdk.SocketWrite 10 bytes, far 127.0.0.1",
              "jdk.SocketRead 10 bytes, near 127.0.0.1",
              "jdk.SocketWrite 7 bytes, far 127.0.0.1",
              "jdk.SocketRead 7 bytes, near 127.0.0.1",
              "jdk.SocketRead the end, near 127.0.0.1");
    }
  }

  static final class Recorded {
    private Recorded() {}

    public static void main(String[] arguments) throws Exception {
      Path file = Path.of("sockets.jfr");
      try (RingPair pair = RingPair.open();
          Recording recording = new Recording()) {
        recording.enable("jdk.SocketRead").withoutThreshold();
        recording.enable("jdk.SocketWrite").withoutThreshold();
        recording.start();
        pair.near().write(ByteBuffer.allocate(10));
        pair.far().read(ByteBuffer.allocate(99));
        pair.near().write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(4)});
        pair.far().read(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(99)});
        pair.near().shutdownOutput();
        pair.far().read(ByteBuffer.allocate(1));
        recording.stop();
        recording.dump(file);
        for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
          System.out.println(describe(event, pair.near().socket().getLocalPort()));
        }
      }
    }

    private static String describe(RecordedEvent event, int nearPort) {
      boolean read = event.hasField("bytesRead");
      return "%s %s, %s %s"
          .formatted(
              event.getEventType().getName(),
              read && event.getBoolean("endOfStream")
                  ? "the end"
                  : event.getLong(read ? "bytesRead" : "bytesWritten") + " bytes",
              event.getInt("port") == nearPort ? "near" : "far",
              event.getString("address"));
    }
  }
}

package io.ringway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class KafkaIT {
  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void recordsRunOverRingsFromProducerToConsumer(Jdk jdk) throws Exception {
    try (Child broker = Launcher.on(jdk).start(KafkaProgram.class, "broker");
        Child producer = startClient(jdk, "producer", broker);
        Child consumer = startClient(jdk, "consumer", broker)) {
      relayBatch(producer, consumer);
      Traffic.repeatUntil(
          KafkaIT::everyHopWasAccelerated,
          () -> relayBatch(producer, consumer),
          producer,
          broker,
          consumer);
      producer.finish();
      consumer.finish();
      broker.ask("stop");
      broker.finish();
    }
  }

  private static Child startClient(Jdk jdk, String role, Child broker) throws Exception {
    return Launcher.on(jdk).start(KafkaProgram.class, role, broker.ask("address"));
  }

  private static long relayBatch(Child producer, Child consumer) throws Exception {
    String produced = producer.ask("batch");
    assertThat(consumer.ask("batch")).as("bytes consumed").isEqualTo(produced);
    return Long.parseLong(produced);
  }

  /** Kafka's quiet connections, such as those for metadata, may rightly still be on the kernel. */
  private static boolean everyHopWasAccelerated(Traffic.Round round) {
    Traffic producer = round.traffic().get(0);
    Traffic broker = round.traffic().get(1);
    Traffic consumer = round.traffic().get(2);
    return producer.sentAccelerated() >= round.payloadBytes()
        && broker.receivedAccelerated() >= round.payloadBytes()
        && broker.sentAccelerated() >= round.payloadBytes()
        && consumer.receivedAccelerated() >= round.payloadBytes();
  }
}

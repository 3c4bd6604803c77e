package io.ringway.frameworks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A KRaft broker, a producer or a consumer. A client answers with the bytes of one batch. */
final class KafkaProgram {
  private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  private static final String TOPIC = "payloads";
  private static final int[] SIZES = {1, 100, 1_000, 4_097, 20_000, 65_537, 500_000};
  private static final int RECORDS_PER_BATCH = 10 * SIZES.length;

  private long nextRecord;

  public static void main(String[] arguments) {
    Commands.runAndExit(
        () ->
            switch (arguments[0]) {
              case "producer" -> new KafkaProgram().producer(arguments[1]);
              case "consumer" -> new KafkaProgram().consumer(arguments[1]);
              default -> broker();
            });
  }

  private static Commands.Handler broker() throws IOException {
    String broker;
    String controller;
    try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      broker = HOST + ":" + first.getLocalPort();
      controller = HOST + ":" + second.getLocalPort();
    }
    Path settings =
        Files.write(
            Path.of("server.properties"),
            List.of(
                "process.roles=broker,controller",
                "node.id=1",
                "controller.quorum.voters=1@" + controller,
                "controller.listener.names=CONTROLLER",
                "listeners=PLAINTEXT://" + broker + ",CONTROLLER://" + controller,
                "log.dirs=log",
                "offsets.topic.replication.factor=1",
                "offsets.topic.num.partitions=1",
                "group.initial.rebalance.delay.ms=0"));
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + settings};
    if (StorageTool.execute(format, System.err) != 0) {
      throw new IOException("Kafka did not format its log folder");
    }
    KafkaRaftServer server =
        new KafkaRaftServer(
            KafkaConfig.fromProps(Utils.loadProps(settings.toString())), Time.SYSTEM);
    server.startup();
    return command -> {
      if (command.equals("stop")) {
        server.shutdown();
        server.awaitShutdown();
      }
      return broker;
    };
  }

  private Commands.Handler producer(String broker) {
    KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    return command -> {
      List<Future<?>> acknowledgements = new ArrayList<>();
      long bytes = 0;
      for (int i = 0; i < RECORDS_PER_BATCH; i++, nextRecord++) {
        byte[] value = Payloads.make(nextRecord, nextSize());
        acknowledgements.add(producer.send(new ProducerRecord<>(TOPIC, value)));
        bytes += value.length;
      }
      for (Future<?> acknowledgement : acknowledgements) {
        acknowledgement.get();
      }
      return bytes;
    };
  }

  private Commands.Handler consumer(String broker) {
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", broker, "group.id", "test", "auto.offset.reset", "earliest"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.subscribe(List.of(TOPIC));
    return command -> {
      long bytes = 0;
      for (long end = nextRecord + RECORDS_PER_BATCH; nextRecord < end; ) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          Payloads.check(nextRecord, nextSize(), record.value());
          bytes += record.value().length;
          nextRecord++;
        }
      }
      consumer.commitSync();
      return bytes;
    };
  }

  private int nextSize() {
    return SIZES[(int) (nextRecord % SIZES.length)];
  }
}

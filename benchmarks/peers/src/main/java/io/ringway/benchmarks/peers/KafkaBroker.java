package io.ringway.benchmarks.peers;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A single Kafka broker with its log in memory, and one client of one partition. */
public abstract class KafkaBroker implements Workload {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final String HOST = ANY_PORT.getHostString();
  private static final TopicPartition PARTITION = new TopicPartition("benchmark", 0);

  private KafkaBroker() {}

  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    String broker;
    String controller;
    try (ServerSocketChannel first = ServerSocketChannel.open().bind(ANY_PORT);
        ServerSocketChannel second = ServerSocketChannel.open().bind(ANY_PORT)) {
      broker = HOST + ":" + first.socket().getLocalPort();
      controller = HOST + ":" + second.socket().getLocalPort();
    }
    Properties settings = new Properties();
    settings.setProperty("process.roles", "broker,controller");
    settings.setProperty("node.id", "1");
    settings.setProperty("controller.quorum.voters", "1@" + controller);
    settings.setProperty("controller.listener.names", "CONTROLLER");
    settings.setProperty("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
    settings.setProperty("log.dirs", scratch.resolve("log").toString());
    Path file = scratch.resolve("server.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      settings.store(writer, null);
    }
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    if (StorageTool.execute(format, System.err) != 0) {
      throw new IOException("could not format Kafka's log folder");
    }
    // Clients retry until the broker is up.
    Background.start("broker", () -> Kafka.main(new String[] {file.toString()}));
    return broker;
  }

  private static KafkaProducer<byte[], byte[]> producer(String broker) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", broker, "linger.ms", "0"),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  private static ProducerRecord<byte[], byte[]> record(int size) {
    return new ProducerRecord<>(PARTITION.topic(), new byte[size]);
  }

  /** Sends one record and waits for its acknowledgement. */
  public static final class Produce extends KafkaBroker {
    @Override
    public Client connect(Shape shape, Path scratch, String broker) throws Exception {
      KafkaProducer<byte[], byte[]> producer = producer(broker);
      ProducerRecord<byte[], byte[]> record = record(shape.size());
      producer.send(record).get();
      return load -> Meter.roundTrips(load, shape.size(), () -> producer.send(record).get());
    }
  }

  /** Reads a filled partition from start to end, over and over. */
  public static final class Fetch extends KafkaBroker {
    private static final int RECORDS = 16_384;

    @Override
    public Client connect(Shape shape, Path scratch, String broker) throws Exception {
      fill(broker, record(shape.size()));
      // A fetch made ahead at the end of the partition must not hold up the next pass.
      KafkaConsumer<byte[], byte[]> consumer =
          new KafkaConsumer<>(
              Map.of("bootstrap.servers", broker, "fetch.max.wait.ms", "0"),
              new ByteArrayDeserializer(),
              new ByteArrayDeserializer());
      consumer.assign(List.of(PARTITION));
      return load -> {
        long start = System.nanoTime();
        long records = 0;
        do {
          readAll(consumer);
          records += RECORDS;
        } while (System.nanoTime() - start < load.nanos());
        return Result.oneWay(records, records, records * shape.size(), System.nanoTime() - start);
      };
    }

    private static void fill(String broker, ProducerRecord<byte[], byte[]> record)
        throws Exception {
      try (KafkaProducer<byte[], byte[]> producer = producer(broker)) {
        // Waiting for the first record waits for the topic's creation.
        producer.send(record).get();
        List<Future<?>> sends = new ArrayList<>();
        for (int i = 1; i < RECORDS; i++) {
          sends.add(producer.send(record));
        }
        for (Future<?> send : sends) {
          send.get();
        }
      }
    }

    private static void readAll(KafkaConsumer<byte[], byte[]> consumer) {
      consumer.seek(PARTITION, 0);
      for (int read = 0; read < RECORDS; ) {
        read += consumer.poll(Duration.ofSeconds(1)).count();
      }
    }
  }
}

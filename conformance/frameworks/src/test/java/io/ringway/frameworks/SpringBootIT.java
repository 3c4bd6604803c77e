package io.ringway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shop of the spring-service module, with Tomcat's limits as they come. */
@Tag("slow")
class SpringBootIT {
  private static final double LEAST_SHARE_ON_RINGS = 0.95;

  @Test
  void queriesAndHttpCallsRunOverRings() throws Exception {
    try (Child database = start("database");
        Child catalogue = start("catalogue")) {
      String databasePort = database.nextLine();
      String cataloguePort = catalogue.nextLine();
      try (Child shop = start("shop", databasePort, cataloguePort);
          Child customer = Launcher.on(Jdk.last()).start(CustomerProgram.class, shop.nextLine())) {
        customer.ask("round");
        // Reactor names its loops after the transport, and Linux keeps 15 characters of that.
        assertThat(threadNames(catalogue)).contains("reactor-http-ep");
        Traffic.repeatUntil(
            SpringBootIT::everyHopWasAccelerated,
            () -> Long.parseLong(customer.ask("round")),
            database,
            catalogue,
            shop,
            customer);
        assertThat(ProcessStats.of(catalogue).connections())
            .as("one connection from each HTTP client")
            .extracting(Row::path)
            .containsExactly("shm", "shm");
        for (Child child : List.of(customer, shop, catalogue, database)) {
          child.finish();
        }
      }
    }
  }

  private static Child start(String... part) throws IOException {
    List<Object> arguments = new ArrayList<>();
    arguments.add(Jars.built("benchmarks/service/target/ringway-spring-service.jar"));
    arguments.addAll(List.of(part));
    return Launcher.on(Jdk.last()).start("-jar", arguments.toArray());
  }

  private static List<String> threadNames(Child child) throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + child.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          names.add(Files.readString(thread.resolve("comm")).strip());
        } catch (IOException e) {
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    }
    return names;
  }

  /** Only the customer's new connections may use the kernel. Every byte passes the shop. */
  private static boolean everyHopWasAccelerated(Traffic.Round round) {
    Traffic database = round.traffic().get(0);
    Traffic catalogue = round.traffic().get(1);
    Traffic shop = round.traffic().get(2);
    Traffic customer = round.traffic().get(3);
    long accelerated = shop.receivedAccelerated() + shop.sentAccelerated();
    return database.sentAccelerated() > 0
        && database.throughKernel() == 0
        && catalogue.sentAccelerated() >= round.payloadBytes()
        && catalogue.throughKernel() == 0
        && customer.receivedAccelerated() >= LEAST_SHARE_ON_RINGS * round.payloadBytes()
        && accelerated >= LEAST_SHARE_ON_RINGS * (accelerated + shop.throughKernel());
  }
}

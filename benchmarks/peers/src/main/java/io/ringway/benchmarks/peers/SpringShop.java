package io.ringway.benchmarks.peers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Crowd;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Worker;
import io.ringway.benchmarks.workload.Workload;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * GET requests to the shop of the spring-service module. The server's process only starts the
 * shop's three JVMs, with its own options.
 */
public final class SpringShop implements Workload {
  private static final String JAR = "ringway-spring-service.jar";

  /** Tomcat would close a connection after 100 requests, or while the other contender warms up. */
  private static final List<String> KEPT_CONNECTIONS =
      List.of(
          "-Dserver.tomcat.max-keep-alive-requests=-1", "-Dserver.tomcat.keep-alive-timeout=-1");

  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    Process database = launch(scratch, "database");
    Process catalogue = launch(scratch, "catalogue");
    return portOf(launch(scratch, "shop", portOf(database), portOf(catalogue)));
  }

  @Override
  public Client connect(Shape shape, Path scratch, String port) throws IOException {
    List<Client> clients = new ArrayList<>();
    for (int i = 0; i < shape.connections(); i++) {
      Customer customer = new Customer(Integer.parseInt(port));
      // Every part of a reply travels twice: to the shop, and on from it.
      long payloadBytes = 2L * customer.request();
      clients.add(load -> Meter.roundTrips(load, payloadBytes, customer::request));
    }
    return new Crowd(clients);
  }

  private static Process launch(Path scratch, String... arguments) throws IOException {
    List<String> command = Worker.sameJava();
    command.addAll(KEPT_CONNECTIONS);
    // Tomcat would leave its working folder behind.
    command.add("-Dserver.tomcat.basedir=" + scratch);
    command.addAll(List.of("-jar", jar().toString()));
    command.addAll(List.of(arguments));
    Process part =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> end(part)));
    return part;
  }

  private static void end(Process part) {
    part.destroy();
    part.onExit().join();
  }

  private static String portOf(Process part) throws IOException {
    BufferedReader output = part.inputReader(US_ASCII);
    // The JVM's own logging may come first.
    for (String line; (line = output.readLine()) != null; ) {
      if (line.matches("\\d+")) {
        return line;
      }
    }
    throw new IOException("a part of the shop did not start");
  }

  /** Beside this module's jar, or in its source tree. */
  private static Path jar() throws IOException {
    String own = SpringShop.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path beside = Path.of(URI.create(own)).resolveSibling(JAR);
    Path built = beside.resolveSibling("../../benchmarks/service/target/" + JAR).normalize();
    if (!Files.exists(beside) && !Files.exists(built)) {
      throw new IOException(built + " is missing; build it with: mvn package -Dquick -DskipTests");
    }
    return Files.exists(beside) ? beside : built;
  }

  /** The least of HTTP, so that the cores go to the service. */
  private static final class Customer {
    private static final String LENGTH = "Content-Length: ";
    private static final int FIRST_PRODUCT = 1000;
    private static final int PRODUCTS = 1000;

    private final BufferedReader in;
    private final OutputStream out;
    private int next;

    Customer(int port) throws IOException {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
      in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      out = socket.getOutputStream();
    }

    /** Asks for the next product, and returns the length of the reply, the same for all. */
    int request() throws IOException {
      next = (next + 1) % PRODUCTS;
      String path = "/products/" + (FIRST_PRODUCT + next);
      out.write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII));
      String status = line();
      int length = 0;
      for (String header = line(); !header.isEmpty(); header = line()) {
        if (header.startsWith(LENGTH)) {
          length = Integer.parseInt(header.substring(LENGTH.length()));
        }
      }
      if (!status.startsWith("HTTP/1.1 200") || length == 0 || in.skip(length) != length) {
        throw new IOException("unexpected reply of " + length + " bytes: " + status);
      }
      return length;
    }

    private String line() throws IOException {
      String line = in.readLine();
      if (line == null) {
        throw new EOFException("the shop closed the connection");
      }
      return line;
    }
  }
}

package io.ringway.benchmarks.service;

import java.io.OutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/**
 * Runs one part on loopback, prints its port, and exits when standard input ends.
 *
 * <pre>
 * database
 * catalogue
 * shop DATABASE_PORT CATALOGUE_PORT
 * </pre>
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    PrintStream out = System.out;
    System.setOut(System.err);
    // The servers' threads would keep even a failed JVM alive.
    try {
      out.println(start(args));
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (Exception | Error e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private static int start(String[] args) throws SQLException {
    return switch (args[0]) {
      case "database" -> Database.start();
      case "catalogue" -> boot(Catalogue.class, WebApplicationType.REACTIVE);
      case "shop" ->
          boot(
              Shop.class,
              WebApplicationType.SERVLET,
              "spring.datasource.url=" + Database.url(Integer.parseInt(args[1])),
              "spring.datasource.username=" + Database.USER,
              "catalogue.url=http://127.0.0.1:" + args[2]);
      default -> throw new IllegalArgumentException("no part is called " + args[0]);
    };
  }

  private static int boot(Class<?> application, WebApplicationType type, String... properties) {
    return new SpringApplicationBuilder(application)
        .web(type)
        .properties(properties)
        .run()
        .getEnvironment()
        .getRequiredProperty("local.server.port", Integer.class);
  }
}

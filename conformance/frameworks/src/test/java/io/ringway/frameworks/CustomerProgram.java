package io.ringway.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** Asks the Spring service for products, and checks every reply. Argument: the shop's port. */
final class CustomerProgram {
  private static final int FIRST_PRODUCT = 1000;

  /** Tomcat closes a connection after 100, so every round has its share of new ones. */
  private static final int REQUESTS = 200;

  private CustomerProgram() {}

  public static void main(String[] arguments) {
    Commands.runAndExit(() -> command -> round(arguments[0]));
  }

  /** Returns the bytes checked. */
  private static long round(String port) throws IOException {
    long bytes = 0;
    for (int id = FIRST_PRODUCT; id < FIRST_PRODUCT + REQUESTS; id++) {
      URI product = URI.create("http://127.0.0.1:" + port + "/products/" + id);
      try (InputStream body = product.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
        String reply = new String(body.readAllBytes(), UTF_8);
        if (!reply.equals(expected(id))) {
          throw new AssertionError(product + " came as " + reply);
        }
        bytes += reply.length();
      }
    }
    return bytes;
  }

  private static String expected(int id) {
    return String.join(
        "\n",
        "product " + id,
        Integer.toString(2 * id),
        ("description of " + id + ".").repeat(25),
        ("reviews of " + id + ".").repeat(25));
  }
}

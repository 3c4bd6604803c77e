package io.ringway.distribution;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * {@link EchoApp}'s client, for a build tool to run as a program or as a test. Such a tool keeps
 * the standard input, so a file tells this one to stop.
 */
final class BuiltApp {
  public static void main(String[] none) throws Exception {
    new BuiltApp().callsTheServer();
  }

  @Test
  void callsTheServer() throws Exception {
    Path stop = Path.of(System.getenv("STOP_FILE"));
    EchoApp.call(Integer.parseInt(System.getenv("ECHO_PORT")), () -> Files.exists(stop));
  }
}

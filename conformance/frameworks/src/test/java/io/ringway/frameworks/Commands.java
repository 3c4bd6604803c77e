package io.ringway.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.Callable;

/** The main loop of a child: one answer for each line of input. */
public final class Commands {
  private Commands() {}

  public interface Handler {
    Object answer(String command) throws Exception;
  }

  /** Runs a program and exits, since a framework's threads would keep even a failed JVM alive. */
  public static void runAndExit(Callable<Handler> program) {
    try {
      Handler handler = program.call();
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        System.out.println(handler.answer(line));
      }
    } catch (Exception | Error e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }
}

package io.ringway.conformance.offswitch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Background;
import java.io.BufferedReader;
import java.io.InputStreamReader;

/** A child's side of the talk with its test: one line of answer to each line of command. */
interface Commands {
  Object obey(String[] words) throws Exception;

  default void serve() throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      System.out.println(obey(line.split(" ", -1)));
    }
  }

  /** A failure ends the child with a trace, which the test's next command then quotes. */
  static Thread spawn(Background.Action job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (Exception | Error fault) {
                fault.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}

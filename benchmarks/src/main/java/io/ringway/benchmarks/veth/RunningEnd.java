package io.ringway.benchmarks.veth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.benchmarks.suite.pair.Jvms;
import io.ringway.benchmarks.veth.Testbed.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An {@link End} in a JVM of its own. */
record RunningEnd(Process process, boolean ringway) implements AutoCloseable {
  static RunningEnd start(Testbed.Cable cable, Jvms jvms, Side side, boolean ringway)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(jvms.javaHome().resolve("bin/java").toString());
    if (ringway) {
      command.add("-javaagent:" + jvms.agent());
      command.add("--enable-native-access=ALL-UNNAMED");
      command.add("-Dringway.xdp.interfaces=" + Testbed.VETH);
      command.add("-Dringway.report=off");
      command.addAll(jvms.ringwayOptions());
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), End.class.getName()));
    command.addAll(List.of(side.address, side.other().address));
    return new RunningEnd(cable.start(side, command), ringway);
  }

  long ask(String command) throws IOException {
    process.outputWriter(UTF_8).append(command).append('\n').flush();
    String answer = process.inputReader(UTF_8).readLine();
    if (answer == null) {
      throw new IOException("a JVM failed, or met the time limit, during '" + command + "'");
    }
    return Long.parseLong(answer);
  }

  long pid() {
    return process.pid();
  }

  /** The UDP datagrams that the kernel has received and sent in this end's namespace. */
  long kernelDatagrams() throws IOException {
    List<List<String>> udp =
        Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "net/snmp")).stream()
            .filter(line -> line.startsWith("Udp:"))
            .map(line -> List.of(line.split(" ", -1)))
            .toList();
    return Long.parseLong(udp.get(1).get(udp.get(0).indexOf("InDatagrams")))
        + Long.parseLong(udp.get(1).get(udp.get(0).indexOf("OutDatagrams")));
  }

  /** Fails unless the kernel's counters show that these datagrams went the way that is claimed. */
  void proveRoute(long kernelDatagramsBefore, long datagrams) throws IOException {
    long byKernel = kernelDatagrams() - kernelDatagramsBefore;
    if (datagrams == 0 || (ringway ? byKernel > datagrams / 100 : byKernel < datagrams * 0.99)) {
      throw new IOException(
          "the kernel carried %d of %d datagrams for the %s end"
              .formatted(byKernel, datagrams, ringway ? "Ringway" : "plain"));
    }
  }

  @Override
  public void close() throws IOException {
    process.outputWriter(UTF_8).close();
    process.onExit().join();
  }
}

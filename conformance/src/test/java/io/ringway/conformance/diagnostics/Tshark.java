package io.ringway.conformance.diagnostics;

import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Prerequisite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A capture file, as tshark reads it. */
record Tshark(Path file) {
  /** A reassembled TCP stream. */
  @SuppressWarnings("ArrayRecordComponent") // Its parts are compared, never the whole.
  record Followed(String client, String server, byte[] fromClient, byte[] fromServer) {}

  static void require() {
    Prerequisite.run("tshark", "sh", "-c", "command -v tshark");
  }

  Followed follow(int stream) throws IOException {
    List<String> nodes = new ArrayList<>();
    ByteArrayOutputStream fromClient = new ByteArrayOutputStream();
    ByteArrayOutputStream fromServer = new ByteArrayOutputStream();
    for (String line : run("-q", "-z", "follow,tcp,raw," + stream)) {
      if (line.startsWith("Node ")) {
        nodes.add(line.substring(line.indexOf(": ") + 2));
      } else if (line.matches("\t?[0-9a-f]+")) {
        (line.startsWith("\t") ? fromServer : fromClient)
            .writeBytes(HexFormat.of().parseHex(line.strip()));
      }
    }
    return new Followed(
        nodes.get(0), nodes.get(1), fromClient.toByteArray(), fromServer.toByteArray());
  }

  /** The packets with a bad checksum, or that TCP's analysis finds lost, repeated or misplaced. */
  List<String> complaints() throws IOException {
    return run(
        "-oip.check_checksum:TRUE",
        "-otcp.check_checksum:TRUE",
        "-oudp.check_checksum:TRUE",
        "-Y",
        "ip.checksum.status == 0 || tcp.checksum.status == 0 || udp.checksum.status == 0"
            + " || tcp.analysis.lost_segment || tcp.analysis.retransmission"
            + " || tcp.analysis.out_of_order || tcp.analysis.ack_lost_segment");
  }

  /** A line for each packet that passes the filter, with spaces between its fields. */
  List<String> fields(String filter, String... names) throws IOException {
    List<String> options = new ArrayList<>(List.of("-Y", filter, "-Tfields", "-Eseparator=/s"));
    for (String name : names) {
      options.add("-e" + name);
    }
    return run(options.toArray(String[]::new));
  }

  private List<String> run(String... options) throws IOException {
    List<String> words = new ArrayList<>(List.of("tshark", "-n", "-r", file.toString()));
    words.addAll(List.of(options));
    return Command.run(words).lines().filter(line -> !line.startsWith("Running as user")).toList();
  }
}

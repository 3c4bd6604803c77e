package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
/** What the kernel says of this process, as a witness apart from the code under test. */
final class ProcFs {
  private static final int O_CLOEXEC = 0x80000;

  private ProcFs() {}

  static boolean isCloseOnExec(int fd) throws IOException {
    return (Integer.parseInt(field("fdinfo/" + fd, "flags:")[0], 8) & O_CLOEXEC) != 0;
  }

  /** The words after the label, on the line that starts with it. */
  static String[] field(String file, String label) throws IOException {
    String line = Files.readAllLines(Path.of("/proc/self", file)).stream()
        .filter(candidate -> candidate.startsWith(label)).findFirst().orElseThrow();
    return line.substring(label.length()).strip().split("\\s+", -1);
  }

  /** How many descriptors lead to something whose name has this in it. */
  static long descriptors(String name) throws IOException {
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      return links.filter(link -> target(link).contains(name)).count();
    }
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}

package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.format.Layout.Header;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.output.Terminal;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListTest {
  private static final Terminal EIGHTY_COLUMNS = new Terminal(new File("/dev/null"), false);

  @TempDir Path dir;
  private final List<Stats> opened = new ArrayList<>();

  @AfterEach
  void closeSegments() {
    opened.forEach(Stats::close);
  }

  @Test
  void containersRowLosesDetailsOnATerminalAndNoneInAPipe() throws IOException {
    start("orders.jar");
    moveToAnotherPidNamespace();
    assertThat(Run.on(EIGHTY_COLUMNS, dir, "list").out())
        .contains("HOST_PID", "HOSTNAME", "STATE", "orders.jar")
        .doesNotContain("STARTED");
    assertThat(Run.in(dir, "list").out()).contains("PID_NAMESPACE", "STARTED", "SOCKETS");
  }

  @Test
  void longNameIsWholeAndDisplacesNoColumn() {
    String name = "org.long".repeat(6) + ".Feed";
    start(name);
    assertThat(Run.on(EIGHTY_COLUMNS, dir, "list").out()).contains(name, "STARTED", "SOCKETS");
  }

  private void start(String name) {
    String command = System.setProperty("sun.java.command", name);
    try {
      opened.add(Stats.open(Optional.of(dir), 2, System.err::println));
    } finally {
      System.setProperty("sun.java.command", command);
    }
  }

  private void moveToAnotherPidNamespace() throws IOException {
    Path segment = new StatsFolder(dir).files().get(0);
    ByteBuffer namespace = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
      file.write(namespace.putLong(0, 4_000_000_001L), Header.PID_NAMESPACE);
    }
  }
}

package io.ringway.reader.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Folders;
import io.ringway.reader.source.Found;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostScreenTest {
  @TempDir Path dir;
  private final StringWriter out = new StringWriter();
  private final HostPrinter printer =
      new HostPrinter(new Console(new PrintWriter(out), new PrintWriter(out), Terminal.NONE));
  private int started;

  @Test
  void rowHasTrafficShareLossMemoryAndReason() throws Failure {
    Program web = start("web.jar");
    web.socket(50_000, 7000, Reason.NONE, 3072);
    web.socket(50_001, 7001, Reason.PLAIN_PEER, 1024);
    web.pool(1, 4);

    assertThat(text(lines(List.of(web.nextSecond(), start("Idle").nextSecond()), 80)))
        .containsSubsequence(
            "2 processes, 4.0 KiB/s, 75.0% accelerated, no loss",
            ProcessHandle.current().pid() + " 4.0 KiB/s 75.0% 0 25.0% plain_peer web.jar",
            " 0 B/s - 0 - - Idle");
  }

  @Test
  void processThatIsSwitchedOffShowsEvenWithNoTraffic() throws Failure {
    Program web = start("web.jar");
    web.stats.showAcceleration(false);

    assertThat(text(lines(List.of(web.nextSecond(), start("Idle").nextSecond()), 80)))
        .contains("no loss, 1 switched off", " 0 B/s off 0 - - web.jar", " 0 B/s - 0 - - Idle");
  }

  @Test
  void kernelBytesOfAnAcceleratedSocketAreNotLeftWithoutAReason() throws Failure {
    Program web = start("web.jar");
    SocketSlot socket = web.socket(50_000, 7000, Reason.NONE, 100);
    socket.add(Counter.TX_KERNEL_BYTES, 100);
    assertThat(text(lines(List.of(web.nextSecond()), 80))).contains("50.0% 0 - see explain");

    web.stats.openRing(socket, "regular").add(Counter.RING_KERNEL_RETURNS, 1);
    socket.add(Counter.TX_KERNEL_BYTES, 100);
    assertThat(text(lines(List.of(web.nextSecond()), 80))).contains("0.0% 0 - short of memory");
  }

  @Test
  void aContainersRowHasItsWholeReasonAtEightyColumns() throws Failure {
    Program web = start("org.shop.Web");
    web.socket(50_000, 7000, Reason.PEER_ACCELERATION_OFF, 100 << 10);
    Activity here = web.nextSecond();
    ProcessInfo inside = new ProcessInfo(1, "org.shop.Web", 0, 1, 0, 0, false);
    Found contained =
        new Found(here.process().file(), inside, true, OptionalLong.of(31_416), "shop-7d9f8b6c5");
    List<Activity> rows = List.of(new Activity(contained, here.sample(), here.unseen()));

    assertThat(text(lines(rows, 80))).contains(" peer_acceleration_off Web@shop");
    assertThat(text(lines(rows, 120))).contains(" org.shop.Web@shop-7d9f8b6c5");
  }

  @Test
  void quietestRowsGiveWayButNeverOneThatIsLosing() throws Failure {
    List<Activity> all = new ArrayList<>();
    for (int rate = 1; rate <= 30; rate++) {
      Program program = start("App" + rate);
      program
          .stats
          .openRing(program.socket(50_000, 7000, Reason.NONE, rate), "regular")
          .add(Counter.RING_SOFTWARE_DROPS, rate == 1 ? 5 : 0);
      all.add(program.nextSecond());
    }

    List<String> lines = lines(all, 80);

    assertThat(lines).hasSize(23);
    assertThat(lines.get(0)).endsWith("30 processes, 465 B/s, 100.0% accelerated, 1 with loss");
    assertThat(lines.get(3)).endsWith("App1");
    assertThat(lines.get(4)).endsWith("App30");
    assertThat(lines.get(22)).startsWith("Not shown: 11 processes, 77 B/s");
  }

  @Test
  void longAndHostileNamesStayTextAndPushNoColumnOut() throws Failure {
    List<Activity> all = new ArrayList<>();
    for (String name :
        List.of("a\033[2J\n\u202e.jar", "org.long".repeat(9) + ".Feed", "😀".repeat(25))) {
      Program program = start(name);
      program.socket(50_000, 7000, Reason.RENDEZVOUS_UNUSABLE, 1023 << 10);
      all.add(program.nextSecond());
    }

    assertThat(text(lines(all, 80))).contains("a?[2J??", " Feed", "😀…", "MEMORY REASON NAME");
    for (int columns = 1; columns <= 120; columns++) {
      int width = columns;
      assertThat(lines(all, width))
          .allMatch(line -> line.length() <= width)
          .allMatch(line -> line.codePoints().noneMatch(HostScreenTest::isUnprintable));
    }
  }

  @Test
  void processesComeAndGoAndANewOnesPastIsNoRate() throws Exception {
    Program first = start("First");
    frame();
    start("Second").socket(50_000, 7000, Reason.NONE, 1L << 40);
    assertThat(frame()).contains("2 processes, 0 B/s", " 0 B/s - 0 - - First", " - - 0 - - Second");

    first.stats.close();
    Files.writeString(dir.resolve("1-1.stats"), "not a segment");
    assertThat(frame())
        .contains("1 process,", " 0 B/s - 0 - - Second", "Cannot read 1 file")
        .doesNotContain("First");
  }

  private static boolean isUnprintable(int point) {
    return Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE;
  }

  private Program start(String name) throws Failure {
    return new Program(dir.resolve("program" + started++), name);
  }

  private String frame() throws Failure {
    out.getBuffer().setLength(0);
    printer.print(Folders.named(List.of(dir)).read());
    return text(List.of(out.toString()));
  }

  private static String text(List<String> lines) {
    return String.join("\n", lines).replaceAll(" +", " ");
  }

  private static List<String> lines(List<Activity> all, int columns) {
    return HostScreen.lines(all, List.of(), Terminal.NONE, new Terminal.Size(24, columns));
  }
}

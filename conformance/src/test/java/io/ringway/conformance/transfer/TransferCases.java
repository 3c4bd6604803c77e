package io.ringway.conformance.transfer;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.transfer.Connection.Route;
import io.ringway.internal.stats.Counter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs in the child. Every case starts with the JDK's copy loop already bypassed. */
class TransferCases {
  private static final int MIB = 1 << 20;
  private static final int TWO_JDK_STEPS = 16 * 1024;

  /** More than either path holds for a peer that does not read. */
  private static final byte[] DATA = new byte[16 * MIB + 13];

  /** JDK 17 and 21 hand the descriptor to {@code sendfile} without telling its channel. */
  private static final boolean SENDFILE_BYPASSES_CHANNEL = Runtime.version().feature() <= 21;

  @TempDir Path folder;
  private FileChannel file;

  @BeforeAll
  static void transferUntilTheStepsGrow(@TempDir Path folder) throws Exception {
    new SplittableRandom(1).nextBytes(DATA);
    Path small = Files.write(folder.resolve("small"), Arrays.copyOf(DATA, TWO_JDK_STEPS));
    try (FileChannel file = FileChannel.open(small);
        Connection connection = Connection.on(Route.PLAIN_PEER)) {
      Await.until(
          "a transfer is one write",
          () -> {
            long before = connection.writes();
            assertThat(file.transferTo(0, MIB, connection.sender())).isEqualTo(TWO_JDK_STEPS);
            assertData(connection.input().readNBytes(TWO_JDK_STEPS), 0, TWO_JDK_STEPS);
            return connection.writes() == before + 1;
          });
    }
  }

  @BeforeEach
  void openFile() throws IOException {
    file = FileChannel.open(Files.write(folder.resolve("data"), DATA), READ, WRITE);
  }

  @AfterEach
  void closeFile() throws IOException {
    file.close();
  }

  @ParameterizedTest
  @EnumSource
  void aBlockingTransferSendsItsWholeRangeInLargeCountedSteps(Route route) throws Exception {
    Counter bytes = route == Route.RINGS ? Counter.TX_ACCELERATED_BYTES : Counter.TX_KERNEL_BYTES;
    int count = 5 * MIB + 1;
    try (Connection connection = Connection.on(route)) {
      long bytesBefore = connection.count(bytes);
      long writesBefore = connection.writes();
      Background<byte[]> received = Background.call(() -> connection.input().readNBytes(count));

      assertThat(file.position(3).transferTo(77, count, connection.sender())).isEqualTo(count);

      assertData(received.result(), 77, count);
      assertThat(file.position()).isEqualTo(3);
      assertThat(connection.count(bytes) - bytesBefore).isEqualTo(count);
      // Only sendfile takes a mebibyte at a time.
      assertThat(connection.writes() - writesBefore).isEqualTo(route == Route.RINGS ? 41 : 6);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theEndOfTheFileEndsATransfer(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      SocketChannel sender = connection.sender();
      assertThat(file.transferTo(DATA.length + 1, 1, sender)).isZero();
      assertThat(file.transferTo(DATA.length, 1, sender)).isZero();
      assertThat(file.transferTo(0, 0, sender)).isZero();
      assertThat(file.transferTo(DATA.length - 5, Long.MAX_VALUE, sender)).isEqualTo(5);
      sender.close();
      assertData(connection.input().readAllBytes(), DATA.length - 5, 5);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anotherThreadsWritesLandAfterATransfer(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      SocketChannel sender = connection.sender();
      Background<Long> transfer =
          Background.blockedIn(() -> file.transferTo(0, DATA.length, sender));
      Background<Integer> write =
          Background.blockedIn(() -> sender.write(ByteBuffer.wrap(new byte[] {1, 2, 3})));

      assertData(connection.input().readNBytes(DATA.length), 0, DATA.length);
      assertThat(connection.input().readNBytes(write.result())).containsExactly(1, 2, 3);
      assertThat(transfer.result()).isEqualTo(DATA.length);
    }
  }

  @Test
  void anEmptyFileIsNotCountedAsAFullSocket() throws Exception {
    try (Connection connection = Connection.on(Route.PLAIN_PEER)) {
      assertThat(file.truncate(0).transferTo(0, MIB, connection.sender())).isZero();
      assertThat(connection.count(Counter.TX_WOULD_BLOCK)).isZero();
    }
  }

  @Test
  void aFileThatCannotBeReadDoesNotHideALaterReset() throws Exception {
    try (FileChannel directory = FileChannel.open(folder);
        Connection connection = Connection.yetToUpgrade()) {
      SocketChannel sender = connection.sender();
      assertThatThrownBy(() -> directory.transferTo(0, 1, sender)).isInstanceOf(IOException.class);
      Await.until(
          "the input is on rings",
          () -> {
            connection.peer().getOutputStream().write(0);
            sender.read(ByteBuffer.allocate(1));
            return connection.count(Counter.RX_ACCELERATED_BYTES) > 0;
          });

      connection.peer().setSoLinger(true, 0);
      connection.peer().close();
      assertThatThrownBy(() -> sender.read(ByteBuffer.allocate(1))).hasMessage("Connection reset");
    }
  }

  @Test
  void everyByteKeepsItsPlaceAcrossTheSwitch() throws Exception {
    try (Connection connection = Connection.yetToUpgrade()) {
      long[] sent = {0};
      Await.until(
          "a transfer has reached the rings",
          () -> {
            Background<byte[]> received =
                Background.call(() -> connection.input().readNBytes(DATA.length));
            assertThat(file.transferTo(0, DATA.length, connection.sender())).isEqualTo(DATA.length);
            assertData(received.result(), 0, DATA.length);
            sent[0] += DATA.length;
            return connection.count(Counter.TX_ACCELERATED_BYTES) > 0;
          });
      assertThat(connection.count(Counter.TX_KERNEL_BYTES))
          .isPositive()
          .isEqualTo(sent[0] - connection.count(Counter.TX_ACCELERATED_BYTES));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNonBlockingTransferReportsExactlyWhatFitted(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      SocketChannel sender = connection.sender();
      sender.configureBlocking(false);
      int[] sent = {(int) file.transferTo(0, DATA.length, sender)};
      assertThat(sent[0]).isBetween(1, DATA.length - 1);
      Await.until(
          "nothing more fits",
          () -> {
            int more = (int) file.transferTo(sent[0], DATA.length, sender);
            sent[0] += more;
            return more == 0;
          });

      Background<byte[]> received = Background.call(connection.input()::readAllBytes);
      Await.until(
          "all is sent",
          () -> (sent[0] += (int) file.transferTo(sent[0], DATA.length, sender)) == DATA.length);
      sender.shutdownOutput();
      assertData(received.result(), 0, DATA.length);
    }
  }

  @Test
  void aTimedReadDoesNotCutABlockingTransferShort() throws Exception {
    try (Connection connection = Connection.on(Route.PLAIN_PEER)) {
      connection.sender().socket().setSoTimeout((int) Await.PATIENCE.toMillis());
      Background<Integer> reader =
          Background.blockedIn(connection.sender().socket().getInputStream()::read);
      Background<Long> transfer = blockedTransfer(connection);

      assertData(connection.input().readNBytes(DATA.length), 0, DATA.length);
      assertThat(transfer.result()).isEqualTo(DATA.length);
      connection.peer().getOutputStream().write(7);
      assertThat(reader.result()).isEqualTo(7);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFileTruncatedDuringTheTransferEndsItAtTheNewSize(Route route) throws Exception {
    int newSize = 14 * MIB + 5;
    try (Connection connection = Connection.on(route)) {
      Background<Long> transfer = blockedTransfer(connection);
      file.truncate(newSize);
      Background<byte[]> received = Background.call(connection.input()::readAllBytes);

      assertThat(transfer.result()).isEqualTo(newSize);
      connection.sender().shutdownOutput();
      assertData(received.result(), 0, newSize);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptEndsABlockedTransferAndClosesTheFile(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      interrupt(blockedTransfer(connection));

      assertThat(file.isOpen()).isFalse();
      boolean leftOpen = route == Route.PLAIN_PEER && SENDFILE_BYPASSES_CHANNEL;
      assertThat(connection.sender().isOpen()).isEqualTo(leftOpen);
    }
  }

  /** Up to JDK 21 the socket outlives the interrupt, and nobody knows how many bytes it took. */
  @Test
  void bytesThatAnInterruptLeftUncountedAreNotLostToASwitch() throws Exception {
    try (Connection connection = Connection.yetToUpgrade()) {
      SocketChannel sender = connection.sender();
      interrupt(blockedTransfer(connection));
      if (!sender.isOpen()) {
        byte[] received = connection.input().readAllBytes();
        assertData(received, 0, received.length);
        return;
      }
      ByteArrayOutputStream received = new ByteArrayOutputStream();
      Background<Long> reading = Background.call(() -> connection.input().transferTo(received));
      int[] zeros = {0};
      Await.until(
          "the other direction is on rings",
          () -> {
            zeros[0] += sender.write(ByteBuffer.allocate(1));
            connection.peer().getOutputStream().write(0);
            sender.read(ByteBuffer.allocate(1));
            return connection.count(Counter.RX_ACCELERATED_BYTES) > 0 && zeros[0] > 100;
          });
      assertThat(connection.count(Counter.TX_ACCELERATED_BYTES)).isZero();
      sender.shutdownOutput();

      int fromFile = (int) (reading.result() - zeros[0]);
      assertThat(received.toByteArray()).endsWith(new byte[zeros[0]]);
      assertData(Arrays.copyOf(received.toByteArray(), fromFile), 0, fromFile);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aShutOutputRefusesAsTheJdksOwnChannelDoes(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      connection.sender().shutdownOutput();
      assertThatThrownBy(() -> file.transferTo(0, MIB, connection.sender()))
          .isInstanceOf(
              SENDFILE_BYPASSES_CHANNEL ? IOException.class : ClosedChannelException.class)
          .hasMessage(SENDFILE_BYPASSES_CHANNEL ? "Broken pipe" : null);
      assertThat(connection.input().read()).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aResetReportsTheBytesThatWentAndFailsTheNextTransfer(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      Background<Long> transfer = blockedTransfer(connection);
      connection.peer().close();

      assertThat(transfer.result()).isBetween(1L, DATA.length - 1L);
      assertThatThrownBy(() -> file.transferTo(0, MIB, connection.sender()))
          .isExactlyInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCloseEndsABlockedTransferAfterTheBytesThatItReports(Route route) throws Exception {
    try (Connection connection = Connection.on(route)) {
      Background<Long> transfer = blockedTransfer(connection);
      connection.sender().close();

      byte[] received = connection.input().readAllBytes();
      assertThat(transfer.result()).isBetween(1L, DATA.length - 1L);
      assertData(received, 0, transfer.result().intValue());
    }
  }

  @Test
  void aUnixDomainChannelGetsTheFile() throws Exception {
    var address = UnixDomainSocketAddress.of(folder.resolve("s"));
    try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        SocketChannel sender = SocketChannel.open(address);
        SocketChannel peer = listener.accept()) {
      Background<byte[]> received =
          Background.call(() -> Channels.newInputStream(peer).readNBytes(MIB));
      assertThat(file.transferTo(9, MIB, sender)).isEqualTo(MIB);
      assertData(received.result(), 9, MIB);
    }
  }

  @Test
  void otherChannelsAreLeftToTheJdk() throws Exception {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    assertThat(file.transferTo(9, MIB, Channels.newChannel(copy))).isEqualTo(MIB);
    assertData(copy.toByteArray(), 9, MIB);
  }

  @Test
  void theJdksPackageStaysClosedToTheProgram() {
    assertThat(Object.class.getModule().isExported("sun.nio.ch", getClass().getModule())).isFalse();
  }

  private Background<Long> blockedTransfer(Connection connection) throws Exception {
    Background<Long> transfer =
        Background.blockedIn(() -> file.transferTo(0, DATA.length, connection.sender()));
    assertThat(transfer.thread().getStackTrace())
        .anyMatch(
            frame -> frame.getClassName().equals("io.ringway.internal.channel.TransferHooks"));
    return transfer;
  }

  private static void interrupt(Background<Long> transfer) {
    transfer.thread().interrupt();
    assertThatThrownBy(transfer::result).isInstanceOf(ClosedByInterruptException.class);
  }

  private static void assertData(byte[] received, int from, int count) {
    assertThat(Arrays.mismatch(received, 0, received.length, DATA, from, from + count))
        .as("first wrong byte of %d, where %d were due", received.length, count)
        .isEqualTo(-1);
  }
}

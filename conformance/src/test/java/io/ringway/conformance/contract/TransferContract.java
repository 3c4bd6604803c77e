package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.drain;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.randomBytes;
import static io.ringway.conformance.contract.Io.readFully;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ScatteringByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moving bytes over a connection. */
class TransferContract extends Contract {
  /** More than any socket buffer or ring holds. */
  private static final int HUGE = 16 << 20;

  enum Memory {
    HEAP,
    DIRECT;

    /** A window in the middle of a slice, so that offsets and positions both matter. */
    ByteBuffer allocate(int size) {
      ByteBuffer whole =
          this == HEAP ? ByteBuffer.allocate(size + 16) : ByteBuffer.allocateDirect(size + 16);
      return whole.position(3).slice().position(5).mark().limit(5 + size);
    }

    ByteBuffer holding(byte[] data) {
      return allocate(data.length).put(data).reset();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HEAP, HEAP, false",
    "HEAP, DIRECT, true",
    "DIRECT, HEAP, true",
    "DIRECT, DIRECT, false"
  })
  void anyKindOfBufferCarriesBytes(Memory from, Memory to, boolean readOnly) throws Exception {
    Pair pair = pair();
    for (int size : new int[] {1, 63, 64, 65, 2_049, 65_535, 65_536, 300_000}) {
      byte[] data = randomBytes(size);
      ByteBuffer source = readOnly ? from.holding(data).asReadOnlyBuffer() : from.holding(data);
      Background<Integer> write = Background.call(() -> pair.near().write(source));
      ByteBuffer target = to.allocate(size);
      while (target.hasRemaining()) {
        assertThat(pair.far().read(target)).isPositive();
      }
      assertThat(write.result()).isEqualTo(size);
      assertThat(source.hasRemaining()).isFalse();
      assertThat(target.reset()).isEqualTo(ByteBuffer.wrap(data));
    }
  }

  @Test
  void readingIntoAReadOnlyBufferIsRefusedAndLosesNothing() throws Exception {
    Pair pair = pair();
    send(pair.far(), "kept");
    ByteBuffer readOnly = ByteBuffer.allocate(4).asReadOnlyBuffer();
    assertThatThrownBy(() -> pair.near().read(readOnly))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> pair.near().read(new ByteBuffer[] {ByteBuffer.allocate(1), readOnly}))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(receive(pair.near(), 4)).isEqualTo("kept");
  }

  @Test
  void emptyBuffersMoveNothingAndDoNotBlock() throws Exception {
    Pair pair = pair();
    ByteBuffer empty = ByteBuffer.allocate(0);
    assertThat(pair.near().write(empty)).isZero();
    assertThat(pair.near().read(empty)).isZero();
    assertThat(pair.near().write(new ByteBuffer[] {empty, empty})).isZero();
    assertThat(pair.near().read(new ByteBuffer[] {empty, empty})).isZero();
    assertThat(pair.near().read(new ByteBuffer[0])).isZero();
    assertThat(nonBlocking(pair.far()).read(ByteBuffer.allocate(1))).isZero();

    pair.far().close();
    assertEndOfStream(pair.near());
    assertThat(pair.near().read(empty)).isZero();
  }

  @Test
  void nullBuffersAreRefused() throws Exception {
    SocketChannel channel = pair().near();
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> channel.read((ByteBuffer) null),
            () -> channel.write((ByteBuffer) null),
            () -> channel.read(new ByteBuffer[1]),
            () -> channel.write(new ByteBuffer[1]))) {
      assertThatThrownBy(call).isInstanceOf(NullPointerException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void gatherAndScatterUseOnlyTheBuffersInRange(Memory memory) throws Exception {
    Pair pair = pair();
    ByteBuffer[] sources =
        Stream.of("no", "ab", "", "cdefg", "no")
            .map(text -> memory.holding(text.getBytes(UTF_8)))
            .toArray(ByteBuffer[]::new);
    ByteBuffer[] targets =
        IntStream.of(2, 3, 0, 9, 2).mapToObj(memory::allocate).toArray(ByteBuffer[]::new);

    assertThat(pair.near().write(sources, 1, 3)).isEqualTo(7);
    assertThat(pair.far().read(targets, 1, 3)).isEqualTo(7);

    assertThat(sources).extracting(ByteBuffer::remaining).containsExactly(2, 0, 0, 0, 2);
    assertThat(targets).extracting(ByteBuffer::remaining).containsExactly(2, 0, 0, 5, 2);
    assertThat(targets[1].reset()).isEqualTo(bytes("abc"));
    assertThat(targets[3].flip().position(5)).isEqualTo(bytes("defg"));
  }

  @Test
  void oneReadTakesEverythingThatHasArrived() throws Exception {
    Pair pair = pair();
    for (int i = 0; i < 100; i++) {
      send(pair.far(), "12345");
    }
    Await.until("all has arrived", () -> pair.near().socket().getInputStream().available() == 500);
    assertThat(pair.near().read(ByteBuffer.allocate(1_000))).isEqualTo(500);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBlockingWriteWritesEverything(boolean gathering) throws Exception {
    Pair pair = pair();
    byte[] data = randomBytes(HUGE);
    ByteBuffer[] halves = {
      ByteBuffer.wrap(data, 0, HUGE / 2), ByteBuffer.wrap(data, HUGE / 2, HUGE / 2)
    };
    Background<Long> write =
        Background.blockedIn(
            () -> gathering ? pair.near().write(halves) : pair.near().write(ByteBuffer.wrap(data)));

    byte[] received = readFully(pair.far(), HUGE);

    assertThat(write.result()).isEqualTo(HUGE);
    assertThat(Arrays.mismatch(received, data)).isEqualTo(-1);
  }

  @Test
  void aNonBlockingWriteTakesWhatFitsAndSaysHowMuch() throws Exception {
    Pair pair = pair();
    ByteBuffer source = ByteBuffer.wrap(randomBytes(HUGE));
    int written = nonBlocking(pair.near()).write(source);
    pair.near().close();

    assertThat(written).isBetween(1, HUGE - 1).isEqualTo(source.position());
    assertThat(ByteBuffer.wrap(drain(pair.far()))).isEqualTo(source.flip());
  }

  @Test
  void concurrentBlockingWritesAreNotInterleaved() throws Exception {
    Pair pair = pair();
    int size = 200_000;
    int writers = 4;
    List<Background<Integer>> writes = new ArrayList<>();
    for (int writer = 0; writer < writers; writer++) {
      ByteBuffer letters = bytes(String.valueOf(writer).repeat(size));
      writes.add(Background.call(() -> pair.near().write(letters)));
    }
    for (int i = 0; i < writers; i++) {
      assertThat(receive(pair.far(), size).chars().distinct().count()).isOne();
    }
    for (Background<Integer> write : writes) {
      assertThat(write.result()).isEqualTo(size);
    }
  }

  @Test
  void bytesWrittenBeforeTheAcceptArrive() throws Exception {
    FarListener listener = farListener();
    SocketChannel client = own(SocketChannel.open(listener.address()));
    send(client, "early");
    client.close();
    assertThat(drain(own(listener.accept()))).asString(UTF_8).isEqualTo("early");
  }

  @Test
  void aHalfClosedConnectionStillCarriesTheAnswer() throws Exception {
    Pair pair = pair();
    send(pair.near(), "question");
    pair.near().shutdownOutput().shutdownOutput();

    assertThatThrownBy(() -> send(pair.near(), "more"))
        .isExactlyInstanceOf(AsynchronousCloseException.class);
    assertThat(drain(pair.far())).asString(UTF_8).isEqualTo("question");
    send(pair.far(), "answer");
    pair.far().close();
    assertThat(drain(pair.near())).asString(UTF_8).isEqualTo("answer");
    assertThat(pair.near().isConnected()).isTrue();
  }

  @Test
  void shuttingDownInputEndsReadsButNotWrites() throws Exception {
    Pair pair = pair();
    Background<Integer> read = Background.blockedIn(() -> pair.near().read(ByteBuffer.allocate(1)));
    pair.near().shutdownInput();
    assertThat(read.result()).isEqualTo(-1);

    send(pair.far(), "ignored");
    assertEndOfStream(pair.near());
    send(pair.near(), "out");
    assertThat(receive(pair.far(), 3)).isEqualTo("out");
  }

  @Test
  void shuttingDownOutputFreesABlockedWriter() throws Exception {
    Pair pair = pair();
    ByteBuffer source = ByteBuffer.allocate(HUGE);
    Background<Throwable> write =
        Background.blockedIn(() -> catchThrowable(() -> pair.near().write(source)));
    pair.near().shutdownOutput();

    Throwable thrown = write.result();
    assertThat(thrown == null || thrown instanceof IOException).as("%s", thrown).isTrue();
    assertThat(drain(pair.far()).length).isEqualTo(source.position()).isLessThan(HUGE);
  }

  @Test
  void ipv6ConnectionsWork() throws Exception {
    InetAddress loopback6 = InetAddress.getAllByName("::1")[0];
    if (NetworkInterface.getByInetAddress(loopback6) == null) {
      throw Prerequisite.missing("IPv6 on loopback");
    }
    Pair pair = proven(untouchedPair(loopback6));
    assertThat(pair.far().socket().getInetAddress()).isEqualTo(loopback6);
  }

  @Test
  void anIpv4SocketTalksToADualStackOne() throws Exception {
    FarListener listener = farListener();
    SocketChannel client = own(SocketChannel.open(StandardProtocolFamily.INET));
    client.connect(listener.address());
    Pair pair = proven(new Pair(client, own(listener.accept())));
    assertThat(pair.far().getRemoteAddress()).isEqualTo(client.getLocalAddress());
  }

  @Test
  void filesTransferInBothDirections(@TempDir Path folder) throws Exception {
    Pair pair = pair();
    byte[] data = randomBytes(500_000);
    FileChannel source = own(FileChannel.open(Files.write(folder.resolve("source"), data)));
    Path copy = Files.createFile(folder.resolve("copy"));
    FileChannel target = own(FileChannel.open(copy, StandardOpenOption.WRITE));

    Background<Void> sending =
        Background.run(
            () -> {
              for (long sent = 0; sent < data.length; ) {
                sent += source.transferTo(sent, data.length - sent, pair.near());
              }
            });
    for (long received = 0; received < data.length; ) {
      received += target.transferFrom(pair.far(), received, data.length - received);
    }
    sending.result();
    assertThat(copy).hasBinaryContent(data);
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "0, -1", "0, 3", "2, 1", "3, 0", "1, 2147483647"})
  void aBadRangeInVectorIoIsRefusedByEveryChannel(int offset, int length) throws Exception {
    ByteBuffer[] two = {ByteBuffer.allocate(1), ByteBuffer.allocate(1)};
    SocketChannel socket = pair().near();
    DatagramChannel datagrams = boundDatagramChannel();
    datagrams.connect(boundDatagramChannel().getLocalAddress());
    Pipe pipe = pipe();

    for (ScatteringByteChannel reader : List.of(socket, datagrams, pipe.source())) {
      assertThatThrownBy(() -> reader.read(two, offset, length))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    for (GatheringByteChannel writer : List.of(socket, datagrams, pipe.sink())) {
      assertThatThrownBy(() -> writer.write(two, offset, length))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }
}

package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.randomBytes;
import static io.ringway.conformance.kinds.Endpoint.resultOf;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollSocketChannelConfig;
import io.netty.channel.unix.Errors;
import io.netty.channel.unix.FileDescriptor;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Routes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One connection on Netty's epoll transport. */
class EpollChannelContract extends EpollFixture {
  private static final int TCP_ESTABLISHED = 1;

  private Pair<EpollEnd> pair;
  private EpollSocketChannel near;

  @BeforeEach
  void connect() throws Exception {
    pair = pairOn(newLoop(), newLoop());
    near = (EpollSocketChannel) pair.near().channel();
  }

  @Test
  void aHalfClosedChannelGetsTheLastBytesAndCanStillWrite() throws Exception {
    pair.far().send("last");
    pair.far().shutdownOutput();

    assertThat(pair.near().receive(4)).isEqualTo("last");
    assertThat(pair.near().isAtEnd()).isTrue();
    assertThat(near.isInputShutdown()).isTrue();
    // Netty itself fails a write that has to wait once the input has ended, so this one is small.
    transfer(pair.near(), pair.far(), 10_000);
  }

  @Test
  void shutdownInputDeliversTheBytesThatHadAlreadyCome() throws Exception {
    pair.near().autoRead(false);
    pair.far().send("early");
    assertNothingIsDelivered(pair.near());

    resultOf(near.shutdownInput());

    assertThat(pair.near().receive(5)).isEqualTo("early");
    assertThat(pair.near().isAtEnd()).isTrue();
  }

  @Test
  void withoutHalfClosureThePeersShutdownClosesTheChannel() throws Exception {
    near.config().setAllowHalfClosure(false);

    pair.far().send("last");
    pair.far().shutdownOutput();

    resultOf(near.closeFuture());
    assertThat(pair.near().receive(4)).isEqualTo("last");
    assertThat(pair.far().isAtEnd()).isTrue();
  }

  @Test
  void aResetIsNettysOwnException() throws Exception {
    pair.far().channel().config().setOption(ChannelOption.SO_LINGER, 0);

    pair.far().close();

    assertThatThrownBy(pair.near()::isAtEnd)
        .isInstanceOf(Errors.NativeIoException.class)
        .hasMessageEndingWith("Connection reset by peer");
  }

  @Test
  void shutdownOutputFailsOnceAWriteHasMetTheClosedPeer() throws Exception {
    pair.far().close();
    assertThat(pair.near().isAtEnd()).isTrue();
    pair.near().send("x");
    Thread.sleep(QUIET_MILLIS); // For the reset, of which Netty says nothing.

    assertThatThrownBy(pair.near()::shutdownOutput).isInstanceOf(NotYetConnectedException.class);
  }

  @Test
  void bytesWaitWhileAutoReadIsOffAndComeWhenItIsOnAgain() throws Exception {
    for (int round = 0; round < 2; round++) {
      pair.near().autoRead(false);
      pair.far().send("held");
      assertNothingIsDelivered(pair.near());

      pair.near().autoRead(true);
      assertThat(pair.near().receive(4)).isEqualTo("held");
    }
  }

  @Test
  void eachReadRequestDeliversOneBufferOfWhatIsWaiting() throws Exception {
    readInPiecesOf(2);
    pair.near().autoRead(false);
    pair.far().send("abcdef");

    for (String piece : List.of("ab", "cd", "ef")) {
      assertNothingIsDelivered(pair.near());
      near.read();
      assertThat(pair.near().receive(2)).isEqualTo(piece);
    }
  }

  @Test
  void bytesThatOneTurnOfTheLoopLeavesComeWithNoFurtherWrite() throws Exception {
    readInPiecesOf(64);

    transfer(pair.far(), pair.near(), 50_000);
  }

  @Test
  void thePeersCloseIsSeenAfterItsBytesEvenWhileAutoReadIsOff() throws Exception {
    pair.near().autoRead(false);

    pair.far().send("last");
    pair.far().close();

    assertThat(pair.near().receive(4)).isEqualTo("last");
    assertThat(pair.near().isAtEnd()).isTrue();
  }

  @Test
  void aChannelIsUnwritableUntilItsPeerReadsAgain() throws Exception {
    byte[] bytes = randomBytes(FLOOD_BYTES);
    Future<Void> flood = stalledWrite(bytes);
    Await.until("the channel is unwritable", () -> !near.isWritable());
    transfer(pair.far(), pair.near(), 10);

    pair.far().autoRead(true);

    assertArrives(bytes, pair.far());
    resultOf(flood);
    Await.until("the channel is writable", near::isWritable);
  }

  @Test
  void thePeersCloseFailsAStalledWrite() throws Exception {
    Future<Void> flood = stalledWrite(new byte[FLOOD_BYTES]);

    pair.far().close();

    assertThatThrownBy(() -> resultOf(flood)).isInstanceOf(IOException.class);
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // A void promise tells the pipeline instead.
  void manyBuffersInOneFlushArriveInOrder() throws Exception {
    byte[] bytes = randomBytes(3_000 * 7); // More buffers than one writev takes.

    Routes.assertReceivesByRing(
        bytes.length,
        () -> {
          for (int offset = 0; offset < bytes.length; offset += 7) {
            near.write(
                near.alloc().directBuffer(7).writeBytes(bytes, offset, 7), near.voidPromise());
          }
          near.flush();
          assertArrives(bytes, pair.far());
        });
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // A void promise tells the pipeline instead.
  void aFileRegionKeepsItsPlaceAmongOtherWrites(@TempDir Path folder) throws Exception {
    byte[] content = randomBytes(6_000_000);
    FileChannel file = FileChannel.open(Files.write(folder.resolve("file"), content), READ);

    near.write(Unpooled.copiedBuffer("head", US_ASCII), near.voidPromise());
    Future<Void> region = near.write(new DefaultFileRegion(file, 5, content.length - 9));
    pair.near().send("tail");

    resultOf(region);
    assertThat(pair.far().receive(4)).isEqualTo("head");
    assertArrives(Arrays.copyOfRange(content, 5, content.length - 4), pair.far());
    assertThat(pair.far().receive(4)).isEqualTo("tail");
    pair.greet();
  }

  @Test
  void aPrivateKindOfRegionIsSentEvenByAnInterruptedLoop(@TempDir Path folder) throws Exception {
    byte[] content = randomBytes(20_000);
    FileChannel file = FileChannel.open(Files.write(folder.resolve("file"), content), READ);
    DefaultFileRegion region =
        new DefaultFileRegion(file, 0, content.length) {
          @Override
          public long transferTo(WritableByteChannel target, long position) throws IOException {
            return super.transferTo(target, position);
          }
        };

    Future<Boolean> keptItsFlag =
        near.eventLoop()
            .submit(
                () -> {
                  Thread.currentThread().interrupt();
                  var unused = near.writeAndFlush(region, near.voidPromise());
                  return Thread.interrupted();
                });

    assertThat(resultOf(keptItsFlag)).isTrue();
    assertArrives(content, pair.far());
  }

  @Test
  @SuppressWarnings("deprecation")
  void spliceToAChannelForwardsExactlyItsCount() throws Exception {
    Pair<EpollEnd> onward = pairOn(near.eventLoop(), newLoop());
    byte[] bytes = randomBytes(200_000);
    onward.near().send("head");
    Future<Void> splice = near.spliceTo(onward.near().channel(), bytes.length);
    awaitTasks();

    pair.far().write(bytes);
    pair.far().send("rest");

    resultOf(splice);
    assertThat(onward.far().receive(4)).isEqualTo("head");
    assertArrives(bytes, onward.far());
    assertThat(pair.near().receive(4)).isEqualTo("rest");
    onward.greet();
    pair.greet();
  }

  @Test
  @SuppressWarnings("deprecation")
  void spliceToAFileTakesBytesThatWereAlreadyWaiting(@TempDir Path folder) throws Exception {
    byte[] bytes = randomBytes(20_000);
    Path path = folder.resolve("file");
    FileDescriptor file = FileDescriptor.from(path.toFile());
    own(file::close);
    pair.near().autoRead(false);
    pair.far().write(bytes);
    pair.far().send("rest");

    Future<Void> splice = near.spliceTo(file, 0, bytes.length);
    pair.near().autoRead(true);

    resultOf(splice);
    assertThat(path).hasBinaryContent(bytes);
    assertThat(pair.near().receive(4)).isEqualTo("rest");
  }

  @Test
  void corkedBytesArriveOnceTheCorkIsPulled() throws Exception {
    near.config().setTcpCork(true);
    pair.near().send("cor");
    pair.near().send("ked");
    assertThat(near.config().isTcpCork()).isTrue();

    near.config().setTcpCork(false);

    assertThat(pair.far().receive(6)).isEqualTo("corked");
  }

  @Test
  void nativeOptionsAndTcpInfoAreTheKernels() throws Exception {
    EpollSocketChannelConfig config = near.config();
    config.setTcpKeepIdle(71).setTcpKeepIntvl(13).setTcpKeepCnt(4).setTcpUserTimeout(90_000);
    config.setTcpNotSentLowAt(16_384).setTcpQuickAck(true);

    assertThat(List.of(config.getTcpKeepIdle(), config.getTcpKeepIntvl(), config.getTcpKeepCnt()))
        .containsExactly(71, 13, 4);
    assertThat(config.getTcpUserTimeout()).isEqualTo(90_000);
    assertThat(config.getTcpNotSentLowAt()).isEqualTo(16_384);
    assertThat(near.tcpInfo().state()).isEqualTo(TCP_ESTABLISHED);
    assertThat(near.tcpInfo().sndMss()).isPositive();
    transfer(pair.near(), pair.far(), 500_000);
  }

  /** A channel keeps the allocator of its first read, so this makes a new connection. */
  private void readInPiecesOf(int size) throws Exception {
    RecvByteBufAllocator pieces = new FixedRecvByteBufAllocator(size).maxMessagesPerRead(1);
    Bootstrap client =
        new Bootstrap().group(newLoop()).option(ChannelOption.RECVBUF_ALLOCATOR, pieces);
    pair =
        untouchedPair(EpollEnd.listen(newLoop()), address -> EpollEnd.connect(client, address))
            .proven();
    near = (EpollSocketChannel) pair.near().channel();
  }

  private Future<Void> stalledWrite(byte[] bytes) throws Exception {
    pair.far().autoRead(false);
    Future<Void> write = near.writeAndFlush(Unpooled.wrappedBuffer(bytes));
    awaitTasks();
    assertStaysPending(write);
    return write;
  }

  private void awaitTasks() throws Exception {
    resultOf(near.eventLoop().submit(() -> {}));
  }
}

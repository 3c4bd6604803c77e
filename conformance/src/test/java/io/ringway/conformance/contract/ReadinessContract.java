package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertEndOfStream;
import static io.ringway.conformance.contract.Io.assertQuiet;
import static io.ringway.conformance.contract.Io.bytes;
import static io.ringway.conformance.contract.Io.fill;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.readFully;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.reset;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a connection is selected, and when it is not. */
class ReadinessContract extends Contract {
  private Selector selector;

  @BeforeEach
  void openSelector() throws IOException {
    selector = selector();
  }

  @Test
  void unreadBytesAreReportedUntilTheLastIsRead() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_READ);
    send(pair.far(), "abc");
    for (String letter : List.of("a", "b", "c")) {
      assertSelected(key, OP_READ);
      assertSelected(key, OP_READ);
      assertThat(receive(pair.near(), 1)).isEqualTo(letter);
    }
    assertQuiet(selector);
  }

  @Test
  void sendSpaceIsReportedUntilUsedUpAndAgainOnceThePeerReads() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_WRITE);
    assertSelected(key, OP_WRITE);
    assertSelected(key, OP_WRITE);

    int written = fill(pair.near());
    assertQuiet(selector);

    Background<Integer> select = Background.blockedIn(selector::select);
    readFully(pair.far(), written);
    assertThat(select.result()).isOne();
    assertThat(pair.near().write(bytes("x"))).isOne();
  }

  @Test
  void aClosedPeerKeepsTheChannelReadable() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_READ);
    Background<Integer> select = Background.blockedIn(selector::select);
    pair.far().close();
    assertThat(select.result()).isOne();
    for (int i = 0; i < 3; i++) {
      assertSelected(key, OP_READ);
      assertEndOfStream(pair.near());
    }
  }

  @Test
  void shuttingDownInputMakesTheChannelReadable() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_READ);
    Background<Integer> select = Background.blockedIn(selector::select);
    pair.near().shutdownInput();
    assertThat(select.result()).isOne();
    assertSelected(key, OP_READ);
    assertEndOfStream(pair.near());
  }

  @Test
  void aPeersHalfCloseDoesNotDisturbAFullWriter() throws Exception {
    Pair pair = pair();
    nonBlocking(pair.near()).register(selector, OP_WRITE);
    fill(pair.near());
    pair.far().shutdownOutput();
    assertQuiet(selector);
  }

  @Test
  void aResetSelectsAFullWriter() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_WRITE);
    fill(pair.near());
    Background<Integer> select = Background.blockedIn(selector::select);
    pair.far().close();
    assertThat(select.result()).isOne();
    assertThat(key.readyOps()).isEqualTo(OP_WRITE);
  }

  @Test
  void aResetOnAKeyWithNoInterestGoesUnnoticed() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, OP_READ);
    selector.selectNow();
    key.interestOps(0);
    reset(pair);
    assertQuiet(selector);
    key.interestOps(OP_READ);
    assertSelected(key, OP_READ);
  }

  @Test
  void aNewConnectionIsWritableAndNotReadable() throws Exception {
    FarListener listener = farListener();
    SocketChannel client = nonBlocking(own(SocketChannel.open()));
    SelectionKey key = client.register(selector, OP_CONNECT);
    if (!client.connect(listener.address())) {
      assertSelected(key, OP_CONNECT);
    }
    assertThat(client.finishConnect()).isTrue();

    key.interestOps(OP_READ | OP_WRITE);
    selector.selectedKeys().clear();
    assertThat(selector.selectNow()).isOne();
    assertThat(key.readyOps()).isEqualTo(OP_WRITE);

    SocketChannel accepted = own(listener.accept());
    key.interestOps(OP_READ);
    assertQuiet(selector);
    proven(new Pair(client, accepted));
    send(accepted, "x");
    assertSelected(key, OP_READ);
  }

  @Test
  void aListenerIsReadyWhileAConnectionWaits() throws Exception {
    ServerSocketChannel listener = nonBlocking(listener());
    SelectionKey key = listener.register(selector, OP_ACCEPT);
    assertThat(listener.accept()).isNull();
    own(SocketChannel.open(listener.getLocalAddress()));

    assertSelected(key, OP_ACCEPT);
    assertSelected(key, OP_ACCEPT);
    assertThat(own(listener.accept()).isBlocking()).isTrue();
    assertQuiet(selector);
  }

  @Test
  void dataReadWithoutSelectingCausesNoEmptyReturn() throws Exception {
    Pair pair = pair();
    nonBlocking(pair.near()).register(selector, OP_READ);
    for (int round = 0; round < 3; round++) {
      assertQuiet(selector);
      send(pair.far(), "x");
      assertThat(receive(pair.near(), 1)).isEqualTo("x");
    }
    assertQuiet(selector);
  }

  @Test
  void interestSetByAnotherThreadCountsFromTheNextSelect() throws Exception {
    Pair pair = pair();
    SelectionKey key = nonBlocking(pair.near()).register(selector, 0);
    send(pair.far(), "x");
    Background<Integer> select = Background.blockedIn(selector::select);
    key.interestOps(OP_READ);
    selector.wakeup();
    select.result();
    assertSelected(key, OP_READ);
  }

  @Test
  void oneWriteWakesEverySelectorThatTheChannelIsIn() throws Exception {
    Pair pair = pair();
    List<Selector> selectors = List.of(selector, selector(), selector());
    for (int round = 0; round < 3; round++) {
      List<Background<Integer>> selects = new ArrayList<>();
      for (Selector each : selectors) {
        nonBlocking(pair.near()).register(each, OP_READ);
        selects.add(Background.blockedIn(() -> each.select(key -> {})));
      }
      send(pair.far(), "x");
      for (Background<Integer> select : selects) {
        assertThat(select.result()).isOne();
      }
      assertThat(receive(pair.near(), 1)).isEqualTo("x");
    }
  }

  @Test
  void leavingOneSelectorDoesNotSilenceAnother() throws Exception {
    Pair pair = pair();
    Selector other = selector();
    nonBlocking(pair.near()).register(selector, OP_READ);
    pair.near().register(other, OP_READ);
    Background<Integer> select = Background.blockedIn(selector::select);
    assertQuiet(other);
    other.close();
    send(pair.far(), "x");
    assertThat(select.result()).isOne();
  }

  @Test
  void aConnectionThatIsAlwaysReadyDoesNotStarveAPipe() throws Exception {
    Pair busy = pair();
    Pipe pipe = pipe();
    send(busy.far(), "never read");
    assertServedBeside(busy.near(), pipe.source(), pipe.sink());
  }

  @Test
  void aPipeThatIsAlwaysReadyDoesNotStarveAConnection() throws Exception {
    Pipe busy = pipe();
    Pair pair = pair();
    send(busy.sink(), "never read");
    assertServedBeside(busy.source(), pair.near(), pair.far());
  }

  /** A selection is a few microseconds, so the bound allows a provider a time budget. */
  private <C extends SelectableChannel & ReadableByteChannel> void assertServedBeside(
      SelectableChannel busy, C reader, WritableByteChannel writer) throws Exception {
    assertSelected(nonBlocking(busy).register(selector, OP_READ), OP_READ);
    SelectionKey key = nonBlocking(reader).register(selector, OP_READ);
    for (int round = 0; round < 20; round++) {
      selector.selectedKeys().clear();
      send(writer, "x");
      for (int selections = 0; !selector.selectedKeys().contains(key); selections++) {
        assertThat(selections).as("selections that passed it over").isLessThan(10_000);
        selector.selectedKeys().clear();
        selector.select();
      }
      assertThat(receive(reader, 1)).isEqualTo("x");
    }
  }

  private void assertSelected(SelectionKey key, int readyOps) throws IOException {
    selector.selectedKeys().clear();
    assertThat(selector.select(Await.PATIENCE.toMillis())).isOne();
    assertThat(selector.selectedKeys()).containsExactly(key);
    assertThat(key.readyOps()).isEqualTo(readyOps);
  }
}

package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.assertQuiet;
import static io.ringway.conformance.contract.Io.nonBlocking;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.net.StandardSocketOptions.SO_KEEPALIVE;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static java.nio.channels.SelectionKey.OP_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.SocketOption;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Socket options and urgent data. */
class OptionsContract extends Contract {
  @Test
  void hugeBufferSizesAreAcceptedAndNeverShrinkTheBuffer() throws Exception {
    SocketChannel channel = own(SocketChannel.open());
    for (SocketOption<Integer> size : List.of(SO_SNDBUF, SO_RCVBUF)) {
      int before = channel.getOption(size);
      assertThat(channel.setOption(size, Integer.MAX_VALUE).getOption(size))
          .isGreaterThanOrEqualTo(before);
      assertThatThrownBy(() -> channel.setOption(size, -1))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void optionsStartAtTheirDefaultsAndKeepWhatIsSet() throws Exception {
    SocketChannel channel = pair().near();
    assertThat(channel.getOption(SO_LINGER)).isNegative();
    assertThat(channel.setOption(SO_LINGER, 7).socket().getSoLinger()).isEqualTo(7);
    for (SocketOption<Boolean> flag : List.of(TCP_NODELAY, SO_KEEPALIVE)) {
      assertThat(channel.getOption(flag)).isFalse();
      assertThat(channel.setOption(flag, true).getOption(flag)).isTrue();
      assertThat(channel.socket().getOption(flag)).isTrue();
    }
  }

  @Test
  void keepAliveTuningIsOffered() throws Exception {
    SocketChannel channel = pair().near();
    for (SocketOption<Integer> option :
        List.of(
            ExtendedSocketOptions.TCP_KEEPIDLE,
            ExtendedSocketOptions.TCP_KEEPINTERVAL,
            ExtendedSocketOptions.TCP_KEEPCOUNT)) {
      assertThat(channel.supportedOptions()).contains(option);
      assertThat(channel.setOption(option, 11).getOption(option)).isEqualTo(11);
    }
  }

  @Test
  void anOptionOfAnotherKindOfSocketIsUnsupported() throws Exception {
    assertThatThrownBy(() -> pair().near().setOption(SO_BROADCAST, true))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> listener().getOption(SO_LINGER))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void inlineUrgentBytesArriveInOrder(boolean firstIo) throws Exception {
    Pair pair = firstIo ? untouchedPair() : pair();
    pair.far().socket().setOOBInline(true);
    pair.near().socket().sendUrgentData('1');
    send(pair.near(), "ab");
    pair.near().socket().sendUrgentData('2');
    send(pair.near(), "cd");
    assertThat(receive(pair.far(), 6)).isEqualTo("1ab2cd");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void otherUrgentBytesVanishWithoutSpinningTheSelector(boolean firstIo) throws Exception {
    Pair pair = firstIo ? untouchedPair() : pair();
    Selector selector = selector();
    nonBlocking(pair.far()).register(selector, OP_READ);

    pair.near().socket().sendUrgentData('!');
    assertQuiet(selector);

    send(pair.near(), "ab");
    assertThat(receive(pair.far(), 2)).isEqualTo("ab");
    assertQuiet(selector);
  }
}

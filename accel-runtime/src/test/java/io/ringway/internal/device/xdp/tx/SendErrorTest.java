package io.ringway.internal.device.xdp.tx;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.wire.Envelope;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A real send queue, with the test in the kernel's place. */
class SendErrorTest {
  private static final int DEPTH = 4;
  private static final int ENETDOWN = 100;

  private final FakeXdpSocket socket = new FakeXdpSocket(DEPTH, this::systemCall);
  private final List<String> warnings = socket.warnings;
  private final FrameSender sender = new FrameSender(socket, socket.errors, retry -> {}, () -> 0);
  private int errno;
  private Runnable duringNextCall = () -> {};

  /** As in the kernel, a drop uses up its descriptor, and a call that finds none succeeds. */
  private int systemCall() {
    int errno = this.errno;
    Runnable otherThread = duringNextCall;
    duringNextCall = () -> {};
    otherThread.run();
    if (errno == ErrnoException.EBUSY) {
      if (socket.taken() == socket.posted()) {
        return 0;
      }
      socket.complete(socket.taken());
    }
    return errno;
  }

  @Test
  void aFailedSendShowsExactlyItsDescriptorsAcrossTheQueuesEnd() {
    for (int position = 0; position < DEPTH - 1; position++) {
      send(1, 0);
      socket.complete(position);
    }
    send(0x10 - 42 + 0x100, ErrnoException.EAGAIN);
    send(0x20 - 42 + 0x100, ErrnoException.EAGAIN);
    send(0x30 - 42 + 0x100, ENETDOWN);

    assertThat(warnings).hasSize(1);
    List<String> lines = warnings.get(0).lines().toList();
    assertThat(lines).hasSize(5);
    assertThat(lines.get(0)).startsWith("error send_failed: eth0: errno 100");
    assertThat(lines.get(2)).matches("  sq\\[3]:( ..){8} 10 01( 00){6}");
    assertThat(lines.get(3)).matches("  sq\\[0]:( ..){8} 20 01( 00){6}");
    assertThat(lines.get(4)).matches("  sq\\[1]:( ..){8} 30 01( 00){6}");
  }

  @Test
  void aDroppedSendShowsItsOwnDescriptorAndNotThoseBehindIt() {
    send(1, ErrnoException.EAGAIN);
    send(2, ErrnoException.EBUSY);

    assertThat(warnings.get(0).lines().filter(line -> line.contains("sq[")))
        .singleElement()
        .asString()
        .startsWith("  sq[0]: ");
  }

  @Test
  void oneDropDoesNotLeaveTheFramesBehindItWaiting() {
    send(1, ErrnoException.EAGAIN);
    send(2, ErrnoException.EAGAIN);
    send(3, ErrnoException.EBUSY);

    assertThat(socket.taken()).isEqualTo(3);
    assertThat(socket.errorCount()).isEqualTo(3);
  }

  @Test
  void eachFrameThatADownedLinkStrandsIsCountedOnce() {
    send(1, ErrnoException.EAGAIN);
    send(2, ENETDOWN);

    ByteBuffer refused = ByteBuffer.allocate(3);
    assertThat(sender.send(new Envelope(1, 2, 3, 4, 5, 0, 64), 6, refused)).isFalse();
    sender.flushAtExit();

    assertThat(refused.remaining()).isEqualTo(3);
    assertThat(socket.errorCount()).isEqualTo(2);
  }

  @Test
  void aSuccessThatIsSettledLateDoesNotGetLostFramesCountedAgain() {
    duringNextCall =
        () -> {
          socket.complete(0);
          send(2, ENETDOWN);
        };
    send(1, 0);
    send(3, ENETDOWN);

    assertThat(socket.errorCount()).isEqualTo(2);
  }

  @Test
  void aFailureThatIsSettledLateSparesFramesPostedSince() {
    duringNextCall = () -> send(2, ErrnoException.EAGAIN);
    send(1, ENETDOWN);

    assertThat(socket.errorCount()).isEqualTo(1);
  }

  private void send(int bytes, int outcome) {
    errno = outcome;
    assertThat(sender.send(new Envelope(1, 2, 3, 4, 5, 0, 64), 6, ByteBuffer.allocate(bytes)))
        .isTrue();
  }
}

package io.ringway.internal.device.xdp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.config.Settings;
import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.Stats;
import io.ringway.internal.trace.Output;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.wire.Envelope;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A real send queue, with the test in the kernel's place. */
class SendErrorTest implements Output {
  private static final int DEPTH = 4;
  private static final int PRODUCER = 0;
  private static final int CONSUMER = 4;
  private static final int FLAGS = 8;
  private static final int ENTRIES = 64;
  private static final int ENETDOWN = 100;

  private final List<String> warnings = new ArrayList<>();
  private final XdpSocket.Ring sendRing = ring();
  private final XdpSocket.Ring completionRing = ring();
  private final ByteBuffer frames = ByteBuffer.allocateDirect(2 * DEPTH * Umem.CHUNK_BYTES);
  private final Sender sender = sender();
  private int errno;

  @Test
  void aFailedSendShowsExactlyItsDescriptorsAcrossTheQueuesEnd() {
    for (int position = 0; position < DEPTH - 1; position++) {
      send(1, 0);
      complete(position);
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
    complete(0);
    send(2, ErrnoException.EBUSY);

    assertThat(warnings.get(0).lines().filter(line -> line.contains("sq[")))
        .singleElement()
        .asString()
        .startsWith("  sq[0]: ");
  }

  private void send(int bytes, int outcome) {
    errno = outcome;
    assertThat(sender.send(new Envelope(1, 2, 3, 4, 5, 0, 64), 6, ByteBuffer.allocate(bytes)))
        .isTrue();
  }

  private void complete(int position) {
    long address = sendRing.memory().getLong(ENTRIES + 16 * position);
    sendRing.memory().putInt(CONSUMER, position + 1);
    completionRing.memory().putLong(ENTRIES + 8 * position, address).putInt(PRODUCER, position + 1);
  }

  private static XdpSocket.Ring ring() {
    ByteBuffer memory = ByteBuffer.allocateDirect(4096).order(ByteOrder.nativeOrder());
    return new XdpSocket.Ring(memory.putInt(FLAGS, 1), PRODUCER, CONSUMER, FLAGS, ENTRIES, DEPTH);
  }

  private Sender sender() {
    Object socket =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {XdpSocket.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "frames" -> frames;
                  case "sendRing" -> sendRing;
                  case "completionRing" -> completionRing;
                  case "receiveRing" -> ring();
                  case "wakeSender" -> errno;
                  default -> throw new UnsupportedOperationException(method.getName());
                });
    Stats stats = Stats.inMemory(1);
    Tracer tracer = new Tracer(Settings.of(Map.of()), stats, this);
    ErrorCompletions errors = new ErrorCompletions("eth0", stats.openQueue("q"), tracer.errors());
    return new Sender((XdpSocket) socket, errors, retry -> {});
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void trace(String line) {
    throw new AssertionError(line);
  }
}

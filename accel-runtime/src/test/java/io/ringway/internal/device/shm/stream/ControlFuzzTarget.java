package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.arena.ArenaLayout;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.ControlCodec;
import io.ringway.internal.device.shm.session.ControlMessage;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * Any 64 bytes are refused by name, or give a message that is safe to act on. Chance seldom makes a
 * valid shape, so each input is also read as edits to a valid message: a place and a byte each.
 */
public final class ControlFuzzTarget {
  private static final LaneShape SHAPE = new LaneShape(new RingGeometry(64, 512, 8, 512), 4 << 20);

  private ControlFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    check(Arrays.copyOf(input, ControlCodec.MESSAGE_BYTES));
    for (ControlMessage valid :
        List.of(
            new Hello(new UUID(1, 2), 3, true, false, SHAPE, 7),
            new Ask(
                new UUID(1, 2),
                new Fingerprint(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 80), 1, 2, 3, 4, 0),
                true),
            new Offer(3, 5, SHAPE),
            new OpenSession(SHAPE))) {
      byte[] edited = new byte[ControlCodec.MESSAGE_BYTES];
      ControlCodec.encode(valid).get(edited);
      for (int i = 0; i + 1 < input.length; i += 2) {
        edited[Byte.toUnsignedInt(input[i]) % edited.length] = input[i + 1];
        check(edited);
      }
    }
  }

  private static void check(byte[] bytes) {
    ControlMessage message;
    try {
      message = ControlCodec.decode(ByteBuffer.wrap(bytes));
    } catch (ProtocolException refused) {
      require(refused.getMessage() != null, refused);
      return;
    }
    try {
      require(ControlCodec.decode(ControlCodec.encode(message)).equals(message), message);
    } catch (ProtocolException e) {
      throw new AssertionError(message + " cannot be read back", e);
    }
    if (message instanceof Hello hello) {
      requireMappable(hello.shape());
    } else if (message instanceof OpenSession opened) {
      requireMappable(opened.shape());
    } else if (message instanceof Offer offer) {
      requireMappable(offer.shape());
      require(offer.slot() >= 0 && offer.slot() < ReadyQueues.SLOTS, offer);
    } else if (message instanceof Accept accept) {
      require(accept.slot() >= 0 && accept.slot() < ReadyQueues.SLOTS, accept);
    } else if (message instanceof AddBell doorbell) {
      require(doorbell.token() >= ReadyQueues.SERVICE_DOORBELL, doorbell);
    }
  }

  /** No offset of either lane may overflow. */
  private static void requireMappable(LaneShape shape) {
    require(shape.ringBytes() > 0 && shape.extentBytes() > shape.ringBytes(), shape);
    require(new ArenaLayout(shape, shape).extentsBytes() == 2L * shape.extentBytes(), shape);
  }

  private static void require(boolean holds, Object subject) {
    if (!holds) {
      throw new AssertionError(subject);
    }
  }
}

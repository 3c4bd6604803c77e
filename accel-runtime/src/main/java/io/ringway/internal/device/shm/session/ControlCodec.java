package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.ForeignHello;
import io.ringway.internal.device.shm.session.ControlMessage.Found;
import io.ringway.internal.device.shm.session.ControlMessage.Heard;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Proof;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.RemoveBell;
import io.ringway.internal.device.shm.session.ControlMessage.Satisfied;
import io.ringway.internal.device.shm.session.ControlMessage.SendFrom;
import io.ringway.internal.device.shm.session.ControlMessage.UseSession;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * A control message is 64 big-endian bytes: a type, then its record's fields in order. In every
 * protocol version a greeting starts with its type and the version, so versions can tell each other
 * apart.
 */
public final class ControlCodec {
  public static final int MESSAGE_BYTES = 64;

  /** Covers these messages and every layout in shared memory. */
  static final int VERSION = 5;

  private static final int HELLO = 0x52574159;
  private static final int OPEN_SESSION = 2;
  private static final int USE_SESSION = 3;
  private static final int OFFER = 4;
  private static final int ACCEPT = 5;
  private static final int REFUSE = 6;
  private static final int ADD_DOORBELL = 7;
  private static final int REMOVE_DOORBELL = 8;
  private static final int SEND_FROM = 9;
  private static final int PROOF = 10;
  private static final int SATISFIED = 11;
  private static final int ASK = 12;
  private static final int FOUND = 13;
  private static final int HEARD = 14;

  private static final int LOW_END = 1;
  private static final int DOUBTS = 2;

  private ControlCodec() {}

  public static ByteBuffer encode(ControlMessage message) {
    ByteBuffer out = ByteBuffer.allocate(MESSAGE_BYTES);
    if (message instanceof Hello hello) {
      out.putInt(HELLO).putInt(VERSION);
      putProcess(out, hello.process()).putLong(hello.ticket());
      out.putInt((hello.lowEnd() ? LOW_END : 0) | (hello.doubts() ? DOUBTS : 0));
      putShape(out, hello.shape());
      out.putLong(hello.secret());
    } else if (message instanceof ForeignHello hello) {
      out.putInt(HELLO).putInt(hello.version());
    } else if (message instanceof OpenSession opened) {
      putShape(out.putInt(OPEN_SESSION), opened.shape());
    } else if (message instanceof UseSession) {
      out.putInt(USE_SESSION);
    } else if (message instanceof Offer offer) {
      putShape(out.putInt(OFFER).putLong(offer.ticket()).putInt(offer.slot()), offer.shape());
    } else if (message instanceof Accept accept) {
      out.putInt(ACCEPT).putLong(accept.ticket()).putInt(accept.slot()).putLong(accept.secret());
    } else if (message instanceof Refuse refuse) {
      out.putInt(REFUSE).putLong(refuse.ticket()).putInt(refuse.refusal().code);
    } else if (message instanceof AddBell doorbell) {
      out.putInt(ADD_DOORBELL).putInt(doorbell.token());
    } else if (message instanceof RemoveBell doorbell) {
      out.putInt(REMOVE_DOORBELL).putInt(doorbell.token());
    } else if (message instanceof SendFrom from) {
      putAddress(out.putInt(SEND_FROM), from.address());
    } else if (message instanceof Proof) {
      out.putInt(PROOF);
    } else if (message instanceof Satisfied) {
      out.putInt(SATISFIED);
    } else if (message instanceof Ask ask) {
      putFingerprint(putProcess(out.putInt(ASK).putInt(VERSION), ask.process()), ask.fingerprint());
      out.put((byte) (ask.probes() ? 1 : 0));
    } else if (message instanceof Found found) {
      putFingerprint(out.putInt(FOUND), found.fingerprint());
      putAddress(out, found.dialled());
      out.putChar((char) found.probePort());
    } else if (message instanceof Heard heard) {
      out.putInt(HEARD).putLong(heard.nonce());
    }
    return out.clear();
  }

  /** Reads one whole message, and checks every field that will be used as a size or an index. */
  public static ControlMessage decode(ByteBuffer in) throws ProtocolException {
    int type = in.getInt();
    return switch (type) {
      case HELLO -> hello(in);
      case OPEN_SESSION -> new OpenSession(shape(in));
      case USE_SESSION -> new UseSession();
      case OFFER -> new Offer(in.getLong(), slot(in), shape(in));
      case ACCEPT -> new Accept(in.getLong(), slot(in), in.getLong());
      case REFUSE -> new Refuse(in.getLong(), Refusal.ofCode(in.getInt()));
      case ADD_DOORBELL -> new AddBell(doorbellId(in));
      case REMOVE_DOORBELL -> new RemoveBell(doorbellId(in));
      case SEND_FROM -> new SendFrom(address(in));
      case PROOF -> new Proof();
      case SATISFIED -> new Satisfied();
      case ASK -> ask(in);
      case FOUND -> new Found(Fingerprint.of(address(in), in), address(in), in.getChar());
      case HEARD -> new Heard(in.getLong());
      default -> throw new ProtocolException("unknown message type " + type);
    };
  }

  private static ControlMessage hello(ByteBuffer in) throws ProtocolException {
    int version = in.getInt();
    if (version != VERSION) {
      return new ForeignHello(version);
    }
    UUID process = process(in);
    long ticket = in.getLong();
    int flags = in.getInt();
    return new Hello(
        process, ticket, (flags & LOW_END) != 0, (flags & DOUBTS) != 0, shape(in), in.getLong());
  }

  private static ControlMessage ask(ByteBuffer in) throws ProtocolException {
    int version = in.getInt();
    return version == VERSION
        ? new Ask(process(in), Fingerprint.of(address(in), in), in.get() != 0)
        : new ForeignHello(version);
  }

  private static ByteBuffer putProcess(ByteBuffer out, UUID process) {
    return out.putLong(process.getMostSignificantBits()).putLong(process.getLeastSignificantBits());
  }

  private static UUID process(ByteBuffer in) {
    return new UUID(in.getLong(), in.getLong());
  }

  private static void putFingerprint(ByteBuffer out, Fingerprint fingerprint) {
    putAddress(out, fingerprint.client());
    fingerprint.putEvidence(out);
  }

  private static void putAddress(ByteBuffer out, InetSocketAddress end) {
    byte[] address = end.getAddress().getAddress();
    out.putChar((char) end.getPort()).put((byte) address.length).put(address);
  }

  private static InetSocketAddress address(ByteBuffer in) throws ProtocolException {
    int port = in.getChar();
    int length = in.get();
    try {
      byte[] address = new byte[length == 4 || length == 16 ? length : 0];
      in.get(address);
      return new InetSocketAddress(InetAddress.getByAddress(address), port);
    } catch (UnknownHostException e) {
      throw new ProtocolException("impossible address length " + length);
    }
  }

  private static int slot(ByteBuffer in) throws ProtocolException {
    int slot = in.getInt();
    if (slot < 0 || slot >= ReadyQueues.SLOTS) {
      throw new ProtocolException("impossible slot " + slot);
    }
    return slot;
  }

  private static int doorbellId(ByteBuffer in) throws ProtocolException {
    int doorbellId = in.getInt();
    if (doorbellId < ReadyQueues.SERVICE_DOORBELL) {
      throw new ProtocolException("impossible bell token " + doorbellId);
    }
    return doorbellId;
  }

  private static void putShape(ByteBuffer out, LaneShape shape) {
    RingGeometry ring = shape.geometry();
    out.putInt(ring.strideBytes()).putInt(ring.stridesPerBuffer());
    out.putInt(ring.rqDepth()).putInt(ring.cqDepth()).putInt(shape.backlogBytes());
  }

  private static LaneShape shape(ByteBuffer in) throws ProtocolException {
    try {
      return new LaneShape(
          new RingGeometry(in.getInt(), in.getInt(), in.getInt(), in.getInt()), in.getInt());
    } catch (IllegalArgumentException e) {
      throw new ProtocolException(e.getMessage());
    }
  }
}

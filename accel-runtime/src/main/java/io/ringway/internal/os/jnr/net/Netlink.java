package io.ringway.internal.os.jnr.net;

import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.jnr.Block;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Questions to rtnetlink(7). One thread at a time may use it. */
final class Netlink {
  private static final int AF_NETLINK = 16;
  private static final int SOCK_DGRAM = 2;
  private static final int NETLINK_ROUTE = 0;
  private static final short NLM_F_REQUEST = 1;
  private static final short NLM_F_DUMP = 0x300;
  private static final short NLMSG_ERROR = 2;
  private static final short NLMSG_DONE = 3;
  private static final int HEADER_BYTES = 16;
  private static final int HEADER_TYPE = 4;
  private static final int HEADER_FLAGS = 6;
  private static final int ATTRIBUTE_HEADER_BYTES = 4;
  private static final int ATTRIBUTE_TYPE_BITS = 0x3FFF;
  private static final int REQUEST_BYTES = 128;
  private static final int REPLY_BYTES = 8192;

  private final int fd;
  private final ByteBuffer reply = Block.struct(REPLY_BYTES);
  private boolean answerPending;

  Netlink() throws IOException {
    int type = SOCK_DGRAM | Native.CLOEXEC | Native.NONBLOCK;
    fd = check("netlink socket", C.socket(AF_NETLINK, type, NETLINK_ROUTE));
  }

  int fd() {
    return fd;
  }

  /** A request, positioned for its fixed part. */
  static ByteBuffer request(short type) {
    ByteBuffer request = Block.struct(REQUEST_BYTES);
    return request.putInt(0).putShort(type).putShort(NLM_F_REQUEST).position(HEADER_BYTES);
  }

  static void addAttribute(ByteBuffer request, int type, byte[] value) {
    request.putShort((short) (ATTRIBUTE_HEADER_BYTES + value.length)).putShort((short) type);
    request.put(value).position(align(request.position()));
  }

  /** The answer after its header, valid until the next question. Null if it is an error. */
  @Nullable ByteBuffer ask(ByteBuffer request) throws IOException {
    send(request);
    int length = receive();
    answerPending = false;
    return reply.getShort(HEADER_TYPE) == NLMSG_ERROR
        ? null
        : part(reply, HEADER_BYTES, length - HEADER_BYTES);
  }

  /** Every object of the request's kind, or none if the kernel refuses. */
  <T> List<T> dump(ByteBuffer request, Function<ByteBuffer, T> parser) throws IOException {
    send(request.putShort(HEADER_FLAGS, (short) (NLM_F_REQUEST | NLM_F_DUMP)));
    List<T> found = new ArrayList<>();
    while (true) {
      int length = receive();
      for (int at = 0; at < length; at += align(reply.getInt(at))) {
        short type = reply.getShort(at + HEADER_TYPE);
        if (type == NLMSG_DONE || type == NLMSG_ERROR) {
          answerPending = false;
          return reply.getInt(at + HEADER_BYTES) < 0 ? List.of() : found;
        } else if (reply.getInt(at) > length - at) {
          throw new IOException("a netlink message has more than " + REPLY_BYTES + " bytes");
        }
        found.add(parser.apply(part(reply, at + HEADER_BYTES, reply.getInt(at) - HEADER_BYTES)));
      }
    }
  }

  private void send(ByteBuffer request) throws IOException {
    // What a failure, such as a full heap, left unread would pass for this question's answer.
    while (answerPending) {
      answerPending = C.recv(fd, Block.arrayOf(reply), REPLY_BYTES, 0) > 0;
    }
    answerPending = true;
    request.putInt(0, request.position());
    check("netlink send", C.send(fd, Block.arrayOf(request), request.position(), 0));
  }

  /** Never waits: the kernel answers within the send, or within the receive before. */
  private int receive() throws IOException {
    return (int) check("netlink recv", C.recv(fd, Block.arrayOf(reply), REPLY_BYTES, 0));
  }

  /** The attributes from an offset on, by type. */
  static Map<Integer, ByteBuffer> attributes(ByteBuffer message, int offset) {
    Map<Integer, ByteBuffer> found = new HashMap<>();
    for (int at = offset; at + ATTRIBUTE_HEADER_BYTES <= message.limit(); ) {
      int length = message.getChar(at);
      if (length < ATTRIBUTE_HEADER_BYTES || at + length > message.limit()) {
        break;
      }
      found.put(
          message.getChar(at + Short.BYTES) & ATTRIBUTE_TYPE_BITS,
          part(message, at + ATTRIBUTE_HEADER_BYTES, length - ATTRIBUTE_HEADER_BYTES));
      at += align(length);
    }
    return found;
  }

  private static ByteBuffer part(ByteBuffer whole, int offset, int length) {
    return whole.slice(offset, length).order(ByteOrder.nativeOrder());
  }

  private static int align(int length) {
    return (length + 3) & -4;
  }
}

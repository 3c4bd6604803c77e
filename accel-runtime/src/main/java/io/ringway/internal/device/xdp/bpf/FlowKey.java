package io.ringway.internal.device.xdp.bpf;

import io.ringway.internal.wire.FrameParser;
import java.nio.ByteBuffer;

/** The datagrams that a socket wants. A source or source port of 0 is any. */
public record FlowKey(int source, int destination, int sourcePort, int port) {
  // Offsets in the encoded key, which is in network byte order.
  static final int SOURCE = 0;
  static final int DESTINATION = 4;
  static final int SOURCE_PORT = 8;
  static final int PORT = 10;
  public static final int BYTES = 12;

  public byte[] encode() {
    ByteBuffer key = ByteBuffer.allocate(BYTES).putInt(source).putInt(destination);
    return key.putShort((short) sourcePort).putShort((short) port).array();
  }

  public boolean matches(FrameParser datagram) {
    return port == datagram.destinationPort()
        && destination == datagram.destination()
        && (source == 0 || source == datagram.source())
        && (sourcePort == 0 || sourcePort == datagram.sourcePort());
  }
}

package io.ringway.internal.trace;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns traffic into the packets of a capture file. Its monitor guards every conversation too. */
final class Capture {
  /** Odd and large, so that connections which reuse addresses start far apart. */
  private static final int SEQUENCE_STEP = 0x3C6E_F35F;

  private final PcapFile file;
  private final Map<List<InetSocketAddress>, Conversation> conversations = new HashMap<>();
  private int lastFirstSequence;

  Capture(PcapFile file) {
    this.file = file;
  }

  boolean isOpen() {
    return file.isOpen();
  }

  /** Both ends of a connection within this process join one conversation. */
  synchronized Conversation.End join(Flow flow, boolean client) {
    Heading fromClient = client ? Heading.TX : Heading.RX;
    List<InetSocketAddress> ends = List.of(flow.from(fromClient), flow.to(fromClient));
    Conversation conversation = conversations.get(ends);
    if (conversation == null || conversation.hasSeen(client)) {
      lastFirstSequence += SEQUENCE_STEP;
      conversation = new Conversation(this, file, ends, lastFirstSequence);
      conversations.put(ends, conversation);
    }
    return conversation.join(client);
  }

  synchronized void forget(List<InetSocketAddress> ends, Conversation conversation) {
    conversations.remove(ends, conversation);
  }

  synchronized void datagram(Heading heading, Flow flow, Payload payload) {
    if (file.isOpen()) {
      byte[] bytes = payload.copy(0, (int) payload.length());
      file.write(heading, IpPackets.udp(flow.from(heading), flow.to(heading), bytes));
    }
  }
}

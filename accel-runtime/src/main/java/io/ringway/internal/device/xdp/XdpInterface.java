package io.ringway.internal.device.xdp;

import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Slot;
import io.ringway.internal.wire.FrameParser;
import java.util.ArrayList;
import java.util.List;

/** The parts of one attached interface. */
final class XdpInterface {
  final Nic nic;
  final FlowTable flows;
  final Sender sender;
  final List<RxQueue> queues = new ArrayList<>();

  XdpInterface(Attachment attachment, Services services) {
    nic = attachment.nic;
    flows = new FlowTable(attachment.bpf, attachment.flowMap());
    ServiceLoop loop = services.loop();
    // The log's back end may itself send datagrams, so it is not called from within a queue.
    ErrorCompletions errors =
        new ErrorCompletions(
            services.stats().openQueue(nic.name() + " completions"),
            message -> loop.execute(() -> services.log().warn(nic.name() + ": " + message)));
    sender =
        new Sender(
            attachment.sockets.get(0), errors, task -> loop.execute(() -> loop.after(1, task)));
    for (XdpSocket socket : attachment.sockets) {
      Slot counters = services.stats().openQueue(nic.name() + " rx " + queues.size());
      queues.add(new RxQueue(socket, new FrameParser(nic.isVeth()), flows, errors, counters));
    }
  }
}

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
  final Addresses addresses;
  final FlowTable flows;
  final Sender sender;
  final List<RxQueue> queues = new ArrayList<>();

  XdpInterface(Attachment attachment, Services services) {
    nic = attachment.nic;
    addresses = new Addresses(nic.index());
    flows = new FlowTable(attachment.bpf, attachment.flowMap());
    ServiceLoop loop = services.loop();
    ErrorCompletions errors =
        new ErrorCompletions(
            nic.name(),
            services.stats().openQueue(nic.name() + " completions"),
            services.tracer().errors());
    sender =
        new Sender(
            attachment.sockets.get(0),
            errors,
            task -> loop.execute(() -> loop.after(1, task)),
            System::nanoTime);
    for (XdpSocket socket : attachment.sockets) {
      Slot counters = services.stats().openQueue(nic.name() + " rx " + queues.size());
      queues.add(new RxQueue(socket, new FrameParser(nic.isVeth()), flows, errors, counters));
    }
  }
}

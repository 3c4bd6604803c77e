package io.ringway.internal.device.xdp;

import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.rx.FlowTable;
import io.ringway.internal.device.xdp.rx.MissedFrames;
import io.ringway.internal.device.xdp.rx.RxQueue;
import io.ringway.internal.device.xdp.tx.FrameSender;
import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.wire.FrameParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The parts of one attached interface. */
final class XdpInterface {
  final Nic nic;
  final Addresses addresses;
  final FlowTable flows;
  final FrameSender sender;
  final List<RxQueue> queues = new ArrayList<>();

  /** Off while the interface may hide VLAN tags. Only the service thread writes it. */
  volatile boolean receiving = true;

  private final MissedFrames missedFrames;

  XdpInterface(Attachment attachment, Services services) {
    nic = attachment.nic;
    addresses = new Addresses(nic.index());
    flows = new FlowTable(attachment.bpf, attachment.flowMap());
    missedFrames = new MissedFrames(attachment.sockets, attachment::missedFrames);
    ServiceLoop loop = services.loop();
    ErrorCompletions errors =
        new ErrorCompletions(
            nic.name(),
            services.stats().openQueue(nic.name() + " completions"),
            services.tracer().errors());
    sender =
        new FrameSender(
            attachment.sockets.get(0),
            errors,
            task -> loop.execute(() -> loop.after(1, task)),
            System::nanoTime);
    for (XdpSocket socket : attachment.sockets) {
      Slot counters = services.stats().openQueue(nic.name() + " rx " + queues.size());
      queues.add(new RxQueue(socket, new FrameParser(nic.isVeth()), flows, errors, counters));
    }
  }

  /** Brings the queues' drop counters up to date. */
  synchronized void settleDrops() {
    try {
      long[] missed = missedFrames.settle();
      for (int queue = 0; queue < missed.length; queue++) {
        queues.get(queue).settleDrops(missed[queue]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

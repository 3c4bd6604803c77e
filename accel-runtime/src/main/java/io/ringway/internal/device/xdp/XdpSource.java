package io.ringway.internal.device.xdp;

import io.ringway.internal.config.Role;
import io.ringway.internal.config.Settings;
import io.ringway.internal.device.xdp.rx.Inbox;
import io.ringway.internal.device.xdp.rx.Pump;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramBinding.Membership;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one socket receives from all attached interfaces. */
final class XdpSource implements DatagramSource {
  /** Other sockets' frames may lie ahead of this one's, and may keep coming. */
  private static final int MAX_POLLS = 16;

  private final DatagramEndpoint socket;
  private final PathLabel label;
  private final Inbox inbox;
  private final Pump pump;
  private final LongConsumer onStranded;
  private final Settings settings;
  private final List<Steering> steerings;
  private boolean running;
  private volatile boolean paused;

  XdpSource(
      DatagramEndpoint socket,
      PathLabel label,
      Inbox inbox,
      List<XdpInterface> interfaces,
      Pump pump,
      Settings settings,
      LongConsumer onStranded) {
    this.onStranded = onStranded;
    this.socket = socket;
    this.label = label;
    this.inbox = inbox;
    this.pump = pump;
    this.settings = settings;
    steerings = interfaces.stream().map(wire -> new Steering(wire, inbox)).toList();
  }

  @Override
  public synchronized void start() {
    running = true;
    setPaused(socket.isHeldOnKernel());
    steer();
  }

  /** Any thread may call it. */
  void followHold() {
    if (paused != socket.isHeldOnKernel()) {
      socket.betweenReceives(this::pauseOrResume);
    }
  }

  /** No receive runs, so none that has found the inbox empty goes on to a newer kernel datagram. */
  private synchronized void pauseOrResume() {
    boolean held = socket.isHeldOnKernel();
    if (running && held && !paused) {
      if (isKernelQueueEmpty()) {
        socket.setAheadOfKernel(this, true);
      }
      setPaused(true);
      pump.catchUp();
    } else if (running && !held && paused && !isReady()) {
      // Not sooner, or the kernel's datagrams would belong in the middle of the inbox's.
      socket.setAheadOfKernel(this, false);
      setPaused(false);
    }
  }

  private boolean isKernelQueueEmpty() {
    try {
      Linux linux = Linux.load();
      // The second look would take an error that the program has yet to hear of.
      return !linux.hasPendingError(socket.descriptor())
          && !linux.hasUnreadInput(socket.descriptor());
    } catch (IOException e) {
      throw new IllegalStateException("an inbox exists, so the bindings have loaded", e);
    }
  }

  private void setPaused(boolean pause) {
    paused = pause;
    for (Steering steering : steerings) {
      try {
        steering.setPaused(pause);
      } catch (IOException mapIsFull) {
        steer(steering, null);
      }
    }
  }

  @Override
  public boolean isEnding() {
    return paused;
  }

  /** As the JDK's connect does, a new connection discards what came before it. */
  synchronized void onChanged(DatagramBinding before, DatagramBinding after) {
    inbox.growFor(after);
    if (running) {
      steer();
      InetSocketAddress peer = after.remote();
      if (peer != null && !peer.equals(before.remote())) {
        inbox.dropAll();
      }
    }
  }

  synchronized void onInterfaceChanged() {
    if (running) {
      steer();
    }
  }

  /** Returns how many unread datagrams it counted as dropped. */
  long settleAtExit() {
    return inbox.settleAtExit();
  }

  private void steer() {
    DatagramBinding binding = socket.binding();
    inbox.block(
        binding.memberships().stream()
            .filter(Membership::blocked)
            .flatMap(block -> Steering.keyOf(block, binding.local().getPort()).stream())
            .collect(Collectors.toSet()));
    boolean allowed = running && isAllowed(binding);
    if (running && !allowed) {
      socket.explain(Reason.EXCLUDED_BY_RULE);
    }
    for (Steering steering : steerings) {
      steer(steering, allowed ? binding : null);
    }
  }

  private void steer(Steering steering, @Nullable DatagramBinding binding) {
    try {
      if (binding == null) {
        steering.clear();
      } else if (steering.isSuspended()) {
        steering.clear();
        label.leave(Reason.XDP_VLAN);
      } else {
        steering.follow(binding);
      }
    } catch (IOException outOfDescriptors) {
      socket.explain(Reason.NO_DESCRIPTORS);
      if (binding != null) {
        steer(steering, null);
      }
    }
  }

  private boolean isAllowed(DatagramBinding binding) {
    InetSocketAddress peer = binding.remote();
    return peer == null
        ? settings.allowsEveryClient(binding.local())
        : settings.allows(Role.SERVER, binding.local(), peer);
  }

  @Override
  public @Nullable InetSocketAddress receive(ByteBuffer target) {
    if (!isReady()) {
      return null;
    }
    label.onTraffic();
    return inbox.take(target);
  }

  @Override
  public boolean isReady() {
    int polls = 0;
    while (inbox.isEmpty() && polls < MAX_POLLS && pump.poll()) {
      polls++;
    }
    return !inbox.isEmpty();
  }

  @Override
  public Arm openArm(Doorbells doorbells, Runnable onReady) {
    return inbox.openArm(doorbells, pump, onReady);
  }

  @Override
  public synchronized void stop() {
    running = false;
    steer();
    onStranded.accept(inbox.close());
  }

  /** Nothing needs to be kept: a closed inbox answers without touching its memory. */
  @Override
  public boolean retain() {
    return true;
  }

  @Override
  public void release() {}
}

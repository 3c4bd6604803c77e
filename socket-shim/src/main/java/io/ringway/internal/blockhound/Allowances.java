package io.ringway.internal.blockhound;

import java.util.List;
import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/** The methods in which a non-blocking call may do what BlockHound takes for blocking. */
public final class Allowances implements BlockHoundIntegration {
  record Allowance(String className, String methodName) {}

  /** By name, since most of the classes are private to their packages. */
  static final List<Allowance> ALL =
      List.of(
          // Spins, which ringway.spin bounds.
          in("waiting.Spinner", "pause"),
          in("device.shm.stream.WriterSpinBudget", "pause"),
          // Locks that another thread of Ringway's holds for a moment.
          in("waiting.ChoreLock", "lock"),
          in("waiting.ChoreLock", "finishChores"),
          in("waiting.ChoreLock", "settledWord"),
          in("device.ucx.Fabric", "enter"),
          // The bounded waits that ringway.upgrade=eager asks for.
          in("tcp.EagerWait", "await"),
          in("tcp.EagerStart", "onEachDevice"),
          in("device.shm.datagram.ShmDatagramDevice", "awaitEagerly"),
          // The bounded wait for a busy socket's drops, if it closes before the bindings have
          // loaded.
          in("udp.KernelQueues", "readOnAnotherThread"),
          // The bounded wait for the default memory limit, in a burst right after the first link.
          in("service.MemoryBudget", "awaitLimit"),
          // The bounded wait for the stats segment: at first, and if a burst outruns its growth.
          in("stats.writer.Errand", "await"));

  private static Allowance in(String internalClass, String method) {
    return new Allowance("io.ringway.internal." + internalClass, method);
  }

  @Override
  public void applyTo(BlockHound.Builder builder) {
    for (Allowance allowance : ALL) {
      builder.allowBlockingCallsInside(allowance.className(), allowance.methodName());
    }
  }
}

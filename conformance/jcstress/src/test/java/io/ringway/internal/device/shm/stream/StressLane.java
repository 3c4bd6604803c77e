package io.ringway.internal.device.shm.stream;

import io.ringway.internal.config.Settings;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.doorbell.StressRing;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.service.Log;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.service.ServiceLoop;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.writer.Stats;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.Map;

/** Both ends of a lane that never grows, and whose peer is never rung. */
final class StressLane {
  private static final Settings SETTINGS = Settings.of(Map.of());
  private static final LaneShape SHAPE = LaneShape.of(SETTINGS);
  private static final PeerAddress PEER = new PeerAddress(null, 0);
  private static final SlotHost HOST = host();

  private final ByteBuffer memory = ByteBuffer.allocateDirect(Lane.BYTES);
  private final Mapping page = new Mapping(memory, RawMemory.addressOf(memory), null);
  private final Lane lane = new Lane(new Place(0, 0, page, 0, null), 0, 0, SHAPE);
  final ArmWord dataArm = new ArmWord(null, page, Lane.DATA_ARM);
  final ArmWord spaceArm = new ArmWord(null, page, Lane.SPACE_ARM);
  final LaneWriter writer = new LaneWriter(lane, PEER, StressRing.COUNTERS, HOST);
  final LaneReader reader = new LaneReader(lane, PEER, StressRing.COUNTERS, garbage -> {});

  /** A writer asks its session for nothing but the services. */
  private static SlotHost host() {
    Stats stats = Stats.inMemory(1);
    Log log = new Log(SETTINGS);
    Services services =
        new Services(SETTINGS, stats, log, new ServiceLoop(log), new MemoryBudget(1, stats));
    return (SlotHost)
        Proxy.newProxyInstance(
            SlotHost.class.getClassLoader(),
            new Class<?>[] {SlotHost.class},
            (proxy, method, arguments) -> services);
  }
}

package io.ringway.internal.device.shm.arena;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.RingGeometry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races between two processes over who has a place in their arena. */
public final class ArenaCases {
  private ArenaCases() {}

  /** The client withdraws its offer, and its next connection then uses the same entry. */
  @JCStressTest
  @State
  @Outcome(id = "4, 1", expect = ACCEPTABLE, desc = "both ends know that it was accepted")
  @Outcome(id = "-1, 0", expect = ACCEPTABLE, desc = "both ends know that it was withdrawn")
  @Outcome(expect = FORBIDDEN, desc = "the ends disagree, or the server has the next offer's slot")
  public static class AcceptAgainstWithdraw {
    private static final OfferTable.Key FIRST = keyFrom(1024);
    private static final OfferTable.Key NEXT = keyFrom(1025);
    private static final long GENERATION = OfferTable.asGeneration(1);

    private final OfferTable offers =
        new OfferTable(ByteBuffer.allocateDirect(OfferTable.ENTRY_BYTES), 0);

    public AcceptAgainstWithdraw() {
      offers.post(FIRST, 4, GENERATION);
    }

    @Actor
    public void server(II_Result result) {
      long found = offers.find(FIRST);
      int slot = offers.slot(FIRST);
      result.r1 = found != OfferTable.NO_OFFER && offers.accept(FIRST, found) ? slot : -1;
    }

    @Actor
    public void client(II_Result result) {
      result.r2 = offers.withdraw(FIRST, GENERATION) ? 1 : 0;
      offers.post(NEXT, 6, GENERATION + 1);
    }

    private static OfferTable.Key keyFrom(int port) {
      InetAddress loopback = InetAddress.getLoopbackAddress();
      return new OfferTable.Key(
          new InetSocketAddress(loopback, port), new InetSocketAddress(loopback, 80));
    }
  }

  /** Slots come round again, so most let-go words start with an earlier generation in them. */
  @JCStressTest
  @State
  @Outcome(id = "5, 0, 9", expect = ACCEPTABLE, desc = "still held by the peer")
  @Outcome(id = "5, 1, 0", expect = ACCEPTABLE, desc = "taken back, and blank")
  @Outcome(expect = FORBIDDEN, desc = "the old link has read or written the next link's page")
  public static class ReuseAgainstLastAccess {
    private static final int READ = 0;
    private static final int WRITTEN = ArenaLayout.LINK_PAGE_BYTES / 2;
    private static final AtomicLong GENERATIONS = new AtomicLong();
    private static final Arena ARENA = arena();

    private final ByteBuffer page = ByteBuffer.allocateDirect(ArenaLayout.LINK_PAGE_BYTES);
    private final long generation = GENERATIONS.incrementAndGet();
    private final int slot = (int) (generation % ReadyQueues.SLOTS);
    private final Place place = new Place(slot, generation, new Mapping(page, 0, null), 0, null);

    public ReuseAgainstLastAccess() {
      page.putInt(READ, 5);
    }

    @Actor
    public void joiner(III_Result result) {
      result.r1 = page.getInt(READ);
      page.putInt(WRITTEN, 9);
      ARENA.markLetGo(slot, generation);
    }

    @Actor
    public void chooser(III_Result result) {
      if (ARENA.isLetGo(place)) {
        place.clearPage();
        result.r2 = 1;
      }
    }

    @Arbiter
    public void nextLink(III_Result result) {
      result.r3 = page.getInt(WRITTEN);
    }

    private static Arena arena() {
      LaneShape shape = new LaneShape(RingGeometry.regular(256, 4, 8), 64 << 10);
      ArenaLayout layout = new ArenaLayout(shape, shape);
      try {
        Linux linux = Linux.load();
        return new Arena(
            linux, linux.createSealedMemory("stress", layout.fileBytes()), layout, true);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}

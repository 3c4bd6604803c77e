package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.arena.OfferTable;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.stream.ShmLink;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Fingerprint;
import io.ringway.internal.spi.Meeting;
import io.ringway.internal.spi.OpenConnections;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's side of a meeting in the arena: it looks for an offer from each likely client. */
final class AwaitedLink implements Meeting {
  /** The two ends count alike, so an offer that takes longer is seldom coming. */
  private static final int MOST_LOOKS = 16;

  private final List<Session> candidates;
  private final Connection connection;
  private final @Nullable OpenConnections open;
  private final OfferTable.Key key;

  private int looksLeft = MOST_LOOKS;
  private boolean over;

  AwaitedLink(List<Session> candidates, Connection connection, @Nullable OpenConnections open) {
    this.open = open;
    this.candidates = candidates;
    this.connection = connection;
    key =
        open == null
            ? new OfferTable.Key(connection.remoteAddress(), connection.localAddress())
            : OfferTable.Key.ofAnyFingerprint(connection.remoteAddress());
  }

  @Override
  public synchronized void look() {
    if (looksLeft > 0) {
      looksLeft--;
      lookEverywhere();
    }
  }

  @Override
  public synchronized void end() {
    lookEverywhere();
    over = true;
  }

  private void lookEverywhere() {
    for (int i = 0; i < candidates.size() && !over; i++) {
      Session session = candidates.get(i);
      if (session.slots().retain()) {
        try {
          lookIn(session);
        } catch (IOException noPlace) {
          over = true; // The handshake that follows finds the reason.
        } finally {
          session.slots().release();
        }
      }
    }
  }

  /** Asked after finding the offer, so that both ends had their sockets at one moment. */
  private boolean isThisConnections(OfferTable offers, Linux linux) {
    if (open == null) {
      return connection.testDescriptor(linux::isConnected);
    }
    Fingerprint offered = offers.fingerprint(key);
    Fingerprint own = open.uniqueFingerprint(connection);
    return own != null && own.pairsWith(offered);
  }

  private void lookIn(Session session) throws IOException {
    OfferTable offers = session.arena().peersOffers();
    long generation = offers.find(key);
    if (generation == OfferTable.NO_OFFER
        || !session.hasRoomForRing()
        || !isThisConnections(offers, session.linux())) {
      return;
    }
    Place place = session.arena().placeOf(offers.slot(key), generation);
    if (offers.accept(key, generation)) {
      over = true;
      session.slots().join(place);
      ShmLink.attach(session, connection, place);
    }
  }
}

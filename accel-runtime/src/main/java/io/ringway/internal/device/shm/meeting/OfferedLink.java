package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.arena.OfferTable;
import io.ringway.internal.device.shm.arena.Place;
import io.ringway.internal.device.shm.session.Session;
import io.ringway.internal.device.shm.stream.ShmLink;
import io.ringway.internal.spi.Connection;
import io.ringway.internal.spi.Meeting;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A client's side of a meeting in the arena: it offers a place, and looks for the answer. */
final class OfferedLink implements Meeting {
  private final Session session;
  private final Connection connection;
  private final OfferTable offers;
  private final OfferTable.Key key;

  /** Null once the offer is off the table. Until then it keeps the arena mapped. */
  private @Nullable Place place;

  private OfferedLink(Session session, Connection connection, OfferTable.Key key, Place place) {
    this.session = session;
    this.connection = connection;
    this.place = place;
    offers = session.arena().ownOffers();
    this.key = key;
  }

  /** Null if there can be no offer. The handshake that follows finds the reason. */
  static @Nullable OfferedLink post(Session session, Connection connection, OfferTable.Key key) {
    if (!session.hasRoomForRing()) {
      return null;
    }
    Place place;
    try {
      place = session.slots().choose(session.nextGeneration());
    } catch (IOException e) {
      return null;
    }
    OfferedLink offer = new OfferedLink(session, connection, key, place);
    if (offer.offers.post(offer.key, place.slot(), place.generation())) {
      return offer;
    }
    offer.takeBack(place);
    return null;
  }

  @Override
  public synchronized void look() {
    if (place != null && offers.isAccepted(key)) {
      end();
    }
  }

  @Override
  public synchronized void end() {
    Place offered = place;
    if (offered == null) {
      return;
    }
    place = null;
    if (!offers.withdraw(key, offered.generation())) {
      takeBack(offered);
    } else if (connection.testDescriptor(session.linux()::isConnected)) {
      // Connected before the server's own test and after it, so no other socket had the addresses.
      ShmLink.attach(session, connection, offered);
    } else {
      session.tidyUp(() -> ShmLink.abandon(session, offered));
    }
  }

  /** The server has never been there, so this end lets go for both. */
  private void takeBack(Place unused) {
    session.arena().markLetGo(unused.slot(), unused.generation());
    session.tidyUp(() -> session.slots().letGo(unused));
  }
}

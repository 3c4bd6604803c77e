package io.ringway.internal.device.shm.arena;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/**
 * Where one process offers links for the connections that it has made. The client's port chooses
 * the entry, so the server finds an offer with one look. Any thread may call any method.
 *
 * <pre>
 * entry + 0   state    long  free, being written, accepted, or else the offer's generation
 *       + 8   slot     int
 *       + 12  key      38 bytes: see {@link Key}
 * </pre>
 *
 * Accepting and withdrawing both replace the generation atomically, so only one of them succeeds.
 */
public record OfferTable(ByteBuffer memory, int start) {
  public static final long NO_OFFER = 0;

  static final int ENTRIES = 512;
  static final int ENTRY_BYTES = 64;
  static final int BYTES = ENTRIES * ENTRY_BYTES;
  static final int SLOT = Long.BYTES;
  static final int KEY = SLOT + Integer.BYTES;

  private static final long BEING_WRITTEN = 1;
  private static final long ACCEPTED = 2;

  /**
   * A connection's two ends, the client's first: a port, an address's length, and 16 bytes. Between
   * network namespaces the server's port and length are 0, and a fingerprint takes its address's
   * place.
   */
  public static final class Key {
    private static final int END_BYTES = 19;
    private static final int EVIDENCE = 2 * END_BYTES - Fingerprint.EVIDENCE_BYTES;

    private final ByteBuffer bytes;
    private final InetSocketAddress client;
    private final int entry;

    public Key(InetSocketAddress client, InetSocketAddress server) {
      this(client, 2 * END_BYTES);
      put(END_BYTES, server);
    }

    public Key(Fingerprint fingerprint) {
      this(fingerprint.client(), 2 * END_BYTES);
      fingerprint.putEvidence(bytes.slice(EVIDENCE, Fingerprint.EVIDENCE_BYTES));
    }

    /** For a server, which then judges the {@link OfferTable#fingerprint} itself. */
    public static Key ofAnyFingerprint(InetSocketAddress client) {
      return new Key(client, EVIDENCE);
    }

    private Key(InetSocketAddress client, int length) {
      this.client = client;
      bytes = ByteBuffer.allocate(length);
      put(0, client);
      // Linux gives a client an even port while it has one.
      entry = (client.getPort() / 2 & (ENTRIES - 1)) * ENTRY_BYTES;
    }

    private void put(int offset, InetSocketAddress end) {
      byte[] address = end.getAddress().getAddress();
      bytes.putChar(offset, (char) end.getPort()).put(offset + 2, (byte) address.length);
      bytes.put(offset + 3, address);
    }
  }

  /** Makes any number into one that no state has. */
  public static long asGeneration(long number) {
    return number | Long.MIN_VALUE;
  }

  /** Client. Returns false if another connection has the entry. */
  public boolean post(Key key, int slot, long generation) {
    int entry = start + key.entry;
    if (!Ordered.compareAndSetLong(memory, entry, NO_OFFER, BEING_WRITTEN)) {
      return false;
    }
    Ordered.putIntRelease(memory, entry + SLOT, slot);
    memory.put(entry + KEY, key.bytes, 0, key.bytes.capacity());
    Ordered.putLongRelease(memory, entry, generation);
    return true;
  }

  /** Client. */
  public boolean isAccepted(Key key) {
    return Ordered.getLongAcquire(memory, start + key.entry) == ACCEPTED;
  }

  /** Client, once for each offer. Frees the entry, and returns whether it had been accepted. */
  public boolean withdraw(Key key, long generation) {
    return Ordered.getAndSetLong(memory, start + key.entry, NO_OFFER) != generation;
  }

  /** Server. The generation of the offer for this connection, or {@link #NO_OFFER}. */
  public long find(Key key) {
    int entry = start + key.entry;
    long state = Ordered.getLongAcquire(memory, entry);
    boolean found = state < 0 && memory.slice(entry + KEY, key.bytes.capacity()).equals(key.bytes);
    return found ? state : NO_OFFER;
  }

  /** Server. It is the slot of the offer found only if {@link #accept} then succeeds. */
  public int slot(Key key) {
    return Ordered.getIntAcquire(memory, start + key.entry + SLOT) & (ReadyQueues.SLOTS - 1);
  }

  /** Server. It holds on the same terms as {@link #slot}. */
  public Fingerprint fingerprint(Key key) {
    int evidence = start + key.entry + KEY + Key.EVIDENCE;
    return Fingerprint.of(key.client, memory.slice(evidence, Fingerprint.EVIDENCE_BYTES));
  }

  /** Server. Returns false if the offer has been withdrawn. */
  public boolean accept(Key key, long generation) {
    return Ordered.compareAndSetLong(memory, start + key.entry, generation, ACCEPTED);
  }
}

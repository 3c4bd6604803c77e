package io.ringway.internal.spi;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/**
 * What tells a connection from all others where addresses alone do not: two networks can have one
 * subnet, and behind DNAT the ends see different servers. The numbers wrap around.
 *
 * @param earliest with {@code latest}, the range in which the timestamp of its SYN lies
 * @param acknowledged bytes of this end's that the other has acknowledged
 * @param received bytes that this end's kernel has received
 * @param sent at least the bytes that this end's kernel has sent. It is never told to a peer.
 */
public record Fingerprint(
    InetSocketAddress client, int earliest, int latest, int acknowledged, int received, int sent) {
  /** Of what {@link #putEvidence} writes. */
  public static final int EVIDENCE_BYTES = 4 * Integer.BYTES;

  public static Fingerprint of(InetSocketAddress client, ByteBuffer evidence) {
    return new Fingerprint(
        client, evidence.getInt(), evidence.getInt(), evidence.getInt(), evidence.getInt(), 0);
  }

  public void putEvidence(ByteBuffer out) {
    out.putInt(earliest).putInt(latest).putInt(acknowledged).putInt(received);
  }

  /** Whether the two could have begun with the same SYN. */
  public boolean beginsLike(Fingerprint other) {
    return client.equals(other.client)
        && other.latest - earliest >= 0
        && latest - other.earliest >= 0;
  }

  /**
   * Whether a fingerprint that was taken before this one could be of the connection's other end.
   */
  public boolean pairsWith(Fingerprint earlier) {
    return beginsLike(earlier)
        && received - earlier.acknowledged >= 0
        && sent - earlier.received >= 0;
  }
}

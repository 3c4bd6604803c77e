package io.ringway.internal.device.ucx;

import io.ringway.internal.stats.Reason;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The handshake's one datagram, big-endian. It is a proof to the end whose nonce it echoes.
 *
 * <pre>
 *  0  "RWFB"           4  version          8  1 if the sender has the receiver's proof
 *  9  sender's nonce  25  the receiver's nonce, or zeros
 * 41  process id      49  link id         57  UCX address
 * last 32: HMAC-SHA256 of the sender's TCP address, the receiver's, and all of the above
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record Greeting(
    boolean satisfied, UUID nonce, UUID echo, long processId, long linkId, byte[] ucxAddress) {
  static final UUID NO_ECHO = new UUID(0, 0);

  private static final int MAGIC = 0x52574642;
  private static final int VERSION = 3;
  private static final int FIXED_BYTES = 57;
  private static final int MAC_BYTES = 32;
  private static final String ALGORITHM = "HmacSHA256";

  /** A datagram that is not to be believed, and what it suggests about its sender. */
  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    final Reason reason;

    Rejected(Reason reason) {
      super(reason.key(), null, false, false);
      this.reason = reason;
    }
  }

  static Mac macOf(byte[] secret) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }

  ByteBuffer seal(Mac mac, InetSocketAddress from, InetSocketAddress to) {
    ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + ucxAddress.length + MAC_BYTES);
    out.putInt(MAGIC).putInt(VERSION).put((byte) (satisfied ? 1 : 0));
    out.putLong(nonce.getMostSignificantBits()).putLong(nonce.getLeastSignificantBits());
    out.putLong(echo.getMostSignificantBits()).putLong(echo.getLeastSignificantBits());
    out.putLong(processId).putLong(linkId).put(ucxAddress);
    return out.put(sign(mac, from, to, out.array(), out.position())).flip();
  }

  /** Reads nothing past the version until the signature has been checked. */
  static Greeting open(byte[] datagram, Mac mac, InetSocketAddress from, InetSocketAddress to)
      throws Rejected {
    ByteBuffer in = ByteBuffer.wrap(datagram);
    if (datagram.length < 2 * Integer.BYTES || in.getInt() != MAGIC) {
      throw new Rejected(Reason.FABRIC_UNANSWERED);
    }
    if (in.getInt() != VERSION) {
      throw new Rejected(Reason.PROTOCOL_VERSION);
    }
    int signed = datagram.length - MAC_BYTES;
    if (signed < FIXED_BYTES
        || !MessageDigest.isEqual(
            sign(mac, from, to, datagram, signed),
            Arrays.copyOfRange(datagram, signed, datagram.length))) {
      throw new Rejected(Reason.FABRIC_WRONG_SECRET);
    }
    return new Greeting(
        in.get() != 0,
        new UUID(in.getLong(), in.getLong()),
        new UUID(in.getLong(), in.getLong()),
        in.getLong(),
        in.getLong() & ~Message.KIND_MASK,
        Arrays.copyOfRange(datagram, FIXED_BYTES, signed));
  }

  @Override
  public String toString() {
    return "fabric greeting nonce=" + nonce + " echo=" + echo + " satisfied=" + satisfied;
  }

  private static byte[] sign(
      Mac mac, InetSocketAddress from, InetSocketAddress to, byte[] bytes, int length) {
    for (InetSocketAddress end : new InetSocketAddress[] {from, to}) {
      byte[] host = end.getAddress().getAddress();
      mac.update((byte) host.length);
      mac.update(host);
      mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(end.getPort()).array());
    }
    mac.update(bytes, 0, length);
    return mac.doFinal();
  }
}

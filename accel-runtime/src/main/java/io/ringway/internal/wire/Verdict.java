package io.ringway.internal.wire;

/** What a frame turned out to be. */
public enum Verdict {
  DATAGRAM,
  TRUNCATED,
  NOT_IPV4,
  NOT_UDP,
  FRAGMENT,
  FALSE_LENGTH,
  BAD_IP_CHECKSUM,
  BAD_UDP_CHECKSUM,
  MARTIAN_SOURCE
}

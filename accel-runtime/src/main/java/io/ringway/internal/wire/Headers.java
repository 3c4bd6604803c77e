package io.ringway.internal.wire;

/** Where the fields of each header lie, from that header's start. */
public final class Headers {
  public static final int ETHERNET_DESTINATION = 0;
  public static final int ETHERNET_SOURCE = 6;
  public static final int ETHERNET_TYPE = 12;
  public static final int ETHERNET_BYTES = 14;
  public static final int VLAN_TAG_BYTES = 4;
  public static final int TYPE_IPV4 = 0x0800;
  public static final int TYPE_VLAN = 0x8100;
  public static final int TYPE_OUTER_VLAN = 0x88A8;

  public static final int IP_VERSION_AND_LENGTH = 0;
  public static final int IP_TOS = 1;
  public static final int IP_TOTAL_LENGTH = 2;
  public static final int IP_ID = 4;
  public static final int IP_FRAGMENT = 6;
  public static final int IP_TTL = 8;
  public static final int IP_PROTOCOL = 9;
  public static final int IP_CHECKSUM = 10;
  public static final int IP_SOURCE = 12;
  public static final int IP_DESTINATION = 16;
  public static final int IP_BYTES = 20;
  public static final int IPV4_WITHOUT_OPTIONS = 0x45;
  public static final int PROTOCOL_UDP = 17;

  /** The more-fragments flag and the fragment offset. A whole datagram has neither. */
  public static final int FRAGMENT_BITS = 0x3FFF;

  public static final int UDP_SOURCE_PORT = 0;
  public static final int UDP_DESTINATION_PORT = 2;
  public static final int UDP_LENGTH = 4;
  public static final int UDP_CHECKSUM = 6;
  public static final int UDP_BYTES = 8;

  /** All three headers, with no tag and no options. */
  public static final int PLAIN_BYTES = ETHERNET_BYTES + IP_BYTES + UDP_BYTES;

  private Headers() {}
}

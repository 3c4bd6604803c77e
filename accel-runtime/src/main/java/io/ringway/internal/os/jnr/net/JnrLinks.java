package io.ringway.internal.os.jnr.net;

import static io.ringway.internal.os.jnr.Native.C;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.os.Links;
import io.ringway.internal.os.jnr.Block;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@link Links} through rtnetlink and the ethtool ioctl. */
public final class JnrLinks implements Links {
  private static final short RTM_GETLINK = 18;
  private static final int LINK_INDEX = 4;
  private static final int LINK_BYTES = 16;
  private static final int IFLA_IFNAME = 3;
  private static final int IFLA_LINK = 5;
  private static final int IFLA_MASTER = 10;
  private static final int IFLA_LINKINFO = 18;
  private static final int IFLA_INFO_KIND = 1;
  private static final int IFLA_STATS64 = 23;
  private static final int STATS_RX_MISSED_ERRORS = 15 * Long.BYTES;
  private static final int IFLA_LINK_NETNSID = 37;
  private static final int IFLA_TARGET_NETNSID = 46;

  private static final int SIOCETHTOOL = 0x8946;
  private static final int IFREQ_DATA = 16;
  private static final int IFREQ_BYTES = 40;
  private static final int ETH_SS_FEATURES = 4;

  private static final int ETHTOOL_GSSET_INFO = 0x37;
  private static final int SET_MASK = 8;
  private static final int SET_SIZE = 16;

  private static final int ETHTOOL_GSTRINGS = 0x1B;
  private static final int STRINGS = 12;
  private static final int STRING_BYTES = 32;

  private static final int ETHTOOL_GFEATURES = 0x3A;
  private static final int FEATURE_BLOCKS = 8;
  private static final int BLOCK_ACTIVE = 8;
  private static final int BLOCK_BYTES = 16;

  private final Netlink netlink;

  /** By bit, which differs between kernels but not between interfaces. */
  private List<String> featureNames = List.of();

  public JnrLinks() throws IOException {
    netlink = new Netlink();
  }

  @Override
  public synchronized @Nullable Link find(int index) throws IOException {
    ByteBuffer answer = netlink.ask(request(index));
    return answer == null ? null : link(answer);
  }

  @Override
  public synchronized List<Link> allIn(int namespace) throws IOException {
    ByteBuffer request = request(0);
    if (namespace != SAME_NAMESPACE) {
      byte[] id = Block.arrayOf(Block.struct(Integer.BYTES).putInt(namespace));
      Netlink.addAttribute(request, IFLA_TARGET_NETNSID, id);
    }
    return netlink.dump(request, JnrLinks::link);
  }

  @Override
  public synchronized Set<String> offloads(String name) throws IOException {
    if (featureNames.isEmpty()) {
      featureNames = readFeatureNames(name);
    }
    int blocks = (featureNames.size() + Integer.SIZE - 1) / Integer.SIZE;
    try (Block features = Block.of(FEATURE_BLOCKS + blocks * BLOCK_BYTES)) {
      ByteBuffer answer = features.bytes().putInt(ETHTOOL_GFEATURES).putInt(blocks);
      ethtool(name, features);
      Set<String> active = new HashSet<>();
      for (int bit = 0; bit < featureNames.size(); bit++) {
        int word = answer.getInt(FEATURE_BLOCKS + bit / Integer.SIZE * BLOCK_BYTES + BLOCK_ACTIVE);
        if (((word >>> (bit % Integer.SIZE)) & 1) != 0) {
          active.add(featureNames.get(bit));
        }
      }
      return active;
    }
  }

  private List<String> readFeatureNames(String name) throws IOException {
    int count;
    try (Block set = Block.of(SET_SIZE + Integer.BYTES)) {
      set.bytes().putInt(ETHTOOL_GSSET_INFO).putLong(SET_MASK, 1L << ETH_SS_FEATURES);
      ethtool(name, set);
      count = set.bytes().getInt(SET_SIZE);
    }
    try (Block strings = Block.of(STRINGS + count * STRING_BYTES)) {
      strings.bytes().putInt(ETHTOOL_GSTRINGS).putInt(ETH_SS_FEATURES).putInt(count);
      ethtool(name, strings);
      List<String> names = new ArrayList<>();
      for (int bit = 0; bit < count; bit++) {
        names.add(text(strings.bytes().slice(STRINGS + bit * STRING_BYTES, STRING_BYTES)));
      }
      return names;
    }
  }

  private void ethtool(String name, Block command) throws IOException {
    ByteBuffer request = Block.struct(IFREQ_BYTES).put(name.getBytes(UTF_8));
    request.putLong(IFREQ_DATA, command.address());
    Native.check("SIOCETHTOOL", C.ioctl(netlink.fd(), SIOCETHTOOL, Block.arrayOf(request)));
  }

  private static ByteBuffer request(int index) {
    return Netlink.request(RTM_GETLINK).putInt(0).putInt(index).putLong(0);
  }

  private static Link link(ByteBuffer message) {
    Map<Integer, ByteBuffer> attributes = Netlink.attributes(message, LINK_BYTES);
    ByteBuffer info = attributes.get(IFLA_LINKINFO);
    ByteBuffer statistics = attributes.get(IFLA_STATS64);
    return new Link(
        message.getInt(LINK_INDEX),
        text(attributes.get(IFLA_IFNAME)),
        info != null && text(Netlink.attributes(info, 0).get(IFLA_INFO_KIND)).equals("veth"),
        number(attributes.get(IFLA_MASTER), 0),
        number(attributes.get(IFLA_LINK), 0),
        number(attributes.get(IFLA_LINK_NETNSID), SAME_NAMESPACE),
        statistics == null ? 0 : statistics.getLong(STATS_RX_MISSED_ERRORS));
  }

  private static int number(@Nullable ByteBuffer value, int otherwise) {
    return value == null ? otherwise : value.getInt(0);
  }

  private static String text(@Nullable ByteBuffer terminated) {
    String padded = terminated == null ? "" : UTF_8.decode(terminated).toString();
    int end = padded.indexOf('\0');
    return end < 0 ? padded : padded.substring(0, end);
  }
}

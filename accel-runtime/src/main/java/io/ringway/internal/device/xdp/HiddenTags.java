package io.ringway.internal.device.xdp;

import io.ringway.internal.os.Links;
import io.ringway.internal.os.Links.Link;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether a frame may reach an interface with its VLAN tag offloaded. The tag is then beside the
 * frame, where {@link XdpProgram} cannot see it, and another VLAN's datagram looks like one of the
 * interface's own. Turning the offload off would outlast a kill -9, so Ringway stands aside.
 */
final class HiddenTags {
  private static final List<String> STRIPPING_OFFLOADS =
      List.of("rx-vlan-hw-parse", "rx-vlan-stag-hw-parse");

  private HiddenTags() {}

  /** What may hide a tag from this interface's XDP program, or null if nothing does. */
  static @Nullable String causeOn(int index, Links links) throws IOException {
    Link link = links.find(index);
    if (link == null) {
      return "it has gone";
    } else if (link.isVeth()) {
      return causeAtOtherEnd(link, links.allIn(link.lowerNamespace()));
    }
    Set<String> offloads = links.offloads(link.name());
    for (String offload : STRIPPING_OFFLOADS) {
      if (offloads.contains(offload)) {
        return "it strips VLAN tags (" + offload + " is on)";
      }
    }
    return null;
  }

  /** A veth ignores its own offloads, and hands on whatever tag its other end was given. */
  private static @Nullable String causeAtOtherEnd(Link veth, List<Link> neighbours) {
    Link peer =
        neighbours.stream().filter(each -> each.index() == veth.lower()).findAny().orElse(null);
    if (peer == null) {
      return "its other end, which may pass on VLAN tags, is in a namespace closed to this process";
    } else if (peer.master() != 0) {
      return "its other end is a port of a bridge or the like, which may pass on VLAN tags";
    }
    for (Link upper : neighbours) {
      if (!upper.isVeth()
          && upper.lower() == peer.index()
          && upper.lowerNamespace() == Links.SAME_NAMESPACE) {
        return "its other end carries " + upper.name() + ", which may add VLAN tags";
      }
    }
    return null;
  }
}

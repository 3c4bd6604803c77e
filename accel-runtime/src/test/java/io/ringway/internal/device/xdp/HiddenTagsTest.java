package io.ringway.internal.device.xdp;

import static io.ringway.internal.os.Links.SAME_NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.os.Links;
import io.ringway.internal.os.Links.Link;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenTagsTest {
  private static final Link NIC = new Link(2, "eth0", false, 0, 0, SAME_NAMESPACE, 0);
  private static final Link VETH = new Link(2, "veth0", true, 0, 3, SAME_NAMESPACE, 0);
  private static final Link PEER = new Link(3, "veth1", true, 0, 2, SAME_NAMESPACE, 0);

  private record Host(Link own, Set<String> active, List<Link> neighbours) implements Links {
    @Override
    public Link find(int index) {
      return own;
    }

    @Override
    public List<Link> allIn(int namespace) {
      return neighbours;
    }

    @Override
    public Set<String> offloads(String name) {
      return active;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rx-vlan-hw-parse", "rx-vlan-stag-hw-parse"})
  void aNicThatStripsEitherKindOfTagHidesIt(String offload) throws IOException {
    assertThat(causeOnNic(offload)).contains(offload);
  }

  @Test
  void aNicThatOnlyInsertsTagsHidesNone() throws IOException {
    assertThat(causeOnNic("tx-vlan-hw-insert")).isNull();
  }

  @Test
  void aVethWithNothingOnItsOtherEndHidesNone() throws IOException {
    Link builtOnANamesakeElsewhere = new Link(4, "macvlan0", false, 0, 3, 0, 0);
    assertThat(causeOnVeth(VETH, PEER, builtOnANamesakeElsewhere)).isNull();
  }

  @Test
  void aVlanOnTheOtherEndIsNamed() throws IOException {
    Link vlan = new Link(4, "veth1.5", false, 0, 3, SAME_NAMESPACE, 0);
    assertThat(causeOnVeth(VETH, PEER, vlan)).contains("carries veth1.5");
  }

  @Test
  void anEndThatCannotBeSeenIsNotTrusted() throws IOException {
    assertThat(causeOnVeth()).contains("closed to this process");
  }

  @Test
  void theKernelsOffloadsAreReadByName() throws IOException {
    assertThat(Links.load().offloads("lo")).contains("loopback").doesNotContain("rx-vlan-hw-parse");
  }

  private static String causeOnNic(String offload) throws IOException {
    return HiddenTags.causeOn(2, new Host(NIC, Set.of(offload), List.of()));
  }

  private static String causeOnVeth(Link... neighbours) throws IOException {
    return HiddenTags.causeOn(2, new Host(VETH, Set.of("rx-vlan-hw-parse"), List.of(neighbours)));
  }
}

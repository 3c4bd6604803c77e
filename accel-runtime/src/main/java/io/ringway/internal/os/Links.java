package io.ringway.internal.os;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How interfaces are stacked and set up. It only reads. Any thread may call any method. */
public interface Links {
  int SAME_NAMESPACE = -1;

  static Links load() throws IOException {
    return NativeBindings.load(Links.class, "net.JnrLinks");
  }

  /**
   * An interface. An index of 0 means none.
   *
   * @param master the index of the bridge, bond or switch that it is a port of
   * @param lower the index of the interface that it is built on, or of a veth's other end
   * @param lowerNamespace the id of that interface's namespace, or {@link #SAME_NAMESPACE}
   * @param missedFrames frames that the NIC dropped because the host had given it no buffer
   */
  record Link(
      int index,
      String name,
      boolean isVeth,
      int master,
      int lower,
      int lowerNamespace,
      long missedFrames) {}

  /** Null if this namespace has no such interface. */
  @Nullable Link find(int index) throws IOException;

  /** The interfaces of a namespace, or none if this process may not look into it. */
  List<Link> allIn(int namespace) throws IOException;

  /** The offloads that are on, by the kernel's names, such as "rx-vlan-hw-parse". */
  Set<String> offloads(String name) throws IOException;
}

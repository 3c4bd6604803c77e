package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps an interface on the kernel, as a program and the doctor each see it. */
@Tag("slow")
class RefusalIT {
  private static Cable cable;
  private static Child far;

  @TempDir Path statsFolder;

  @BeforeAll
  static void layCable() throws Exception {
    cable = Cable.lay(1);
    far = cable.startKernelPeer();
    tell(far, "bind main", FAR, 7000);
  }

  @AfterAll
  static void removeCable() throws Exception {
    if (cable != null) {
      far.close();
      cable.close();
    }
  }

  @Test
  void aMissingCapabilityIsNamed() throws Exception {
    List<String> without = List.of("setpriv", "--bounding-set=-net_raw");
    assertRefused(without, VETH, Reason.XDP_NO_CAPABILITY, "lacks CAP_NET_RAW");
  }

  @Test
  void tooLittleLockedMemoryIsNamed() throws Exception {
    List<String> limited =
        List.of("prlimit", "--memlock=65536", "setpriv", "--bounding-set=-ipc_lock");
    assertRefused(limited, VETH, Reason.XDP_MEMLOCK, "must lock");
  }

  @Test
  void anUnknownInterfaceIsNamed() throws Exception {
    assertRefused(List.of(), "nowhere0", Reason.XDP_NO_INTERFACE, "no such interface");
  }

  @Test
  void tooLargeAnMtuIsNamed() throws Exception {
    cable.near().run("ip", "link", "set", VETH, "mtu", "1779");
    try {
      assertRefused(List.of(), VETH, Reason.XDP_MTU, "MTU is 1779");
    } finally {
      cable.near().run("ip", "link", "set", VETH, "mtu", "1500");
    }
  }

  @Test
  void anInterfaceIsBusyUntilItsUserIsKilled() throws Exception {
    assertThat(doctor(List.of(), VETH)).contains("memfd", "xdp veth0 busy").doesNotContain("FAIL");
    try (Child owner = cable.ringway(Jdk.first()).start(Host.class)) {
      tell(owner, "bind main", NEAR, 7500);
      assertRefused(List.of(), VETH, Reason.XDP_BUSY, "already has an XDP program");
      owner.kill();
    }
    Await.until("the program is gone", () -> !cable.hasProgram());
    try (Child heir = cable.ringway(Jdk.last()).start(Host.class)) {
      assertThat(reasonAfterADatagram(heir)).isEqualTo(Reason.NONE.key());
    }
    Await.until("the program is gone", () -> !cable.hasProgram());
  }

  /** Or a live feed would overflow the kernel's socket meanwhile. */
  @Test
  void theProgramIsAttachedBeforeThePortIsBound() throws Exception {
    try (Child near = cable.ringway(Jdk.first()).start(Host.class)) {
      assertThat(ask(near, "bind main 10.77.0.99 7000")).isEqualTo("BindException");
      assertThat(cable.hasProgram()).isTrue();
    }
    Await.until("the program is gone", () -> !cable.hasProgram());
  }

  @Test
  void theDoctorWarnsOfALinkThatIsDownAndOfUpgradesThatAreOff() throws Exception {
    cable.near().run("ip", "link", "add", "spare0", "type", "veth", "peer", "name", "spare1");
    assertThat(doctor(List.of("env", "RINGWAY_UPGRADE=off"), "spare0"))
        .contains("ip link set spare0 up", Reason.UPGRADE_OFF.advice());
    assertThat(doctor(List.of(), VETH)).doesNotContain("it is down", "nothing is accelerated");
  }

  @Test
  void aRuleKeepsASocketOnTheKernel() throws Exception {
    try (Child near = cable.ringway(Jdk.first()).set("exclude", FAR).start(Host.class)) {
      assertThat(reasonAfterADatagram(near)).isEqualTo(Reason.EXCLUDED_BY_RULE.key());
    }
    Await.until("the program is gone", () -> !cable.hasProgram());
  }

  @Test
  void zeroCopyOnADriverWithoutItIsCopyMode() throws Exception {
    try (Child near = cable.ringway(Jdk.first()).set("xdp.zerocopy", true).start(Host.class)) {
      assertThat(reasonAfterADatagram(near)).isEqualTo(Reason.NONE.key());
      assertThat(ProcessStats.of(near).read().total(Counter.RX_ACCELERATED_PACKETS)).isOne();
      assertThat(near.standardError()).contains("veth0 uses copy mode");
    }
    Await.until("the program is gone", () -> !cable.hasProgram());
  }

  private void assertRefused(List<String> prefix, String name, Reason reason, String finding)
      throws Exception {
    Jvm jvm = cable.ringway(Jdk.first()).prefix(prefix).set("xdp.interfaces", name);
    try (Child near = jvm.start(Host.class)) {
      assertThat(reasonAfterADatagram(near)).isEqualTo(reason.key());
      tell(near, "join main 239.7.7.7");
      assertThat(ProcessStats.of(near).read().openRows(Scope.SOCKET).get(0).reason())
          .isEqualTo(reason.key());
      assertThat(near.standardError()).contains(finding, reason.advice());
    }
    assertThatThrownBy(() -> doctor(prefix, name))
        .hasMessageContainingAll("FAIL", finding, reason.advice());
  }

  private static String reasonAfterADatagram(Child near) throws Exception {
    tell(near, "bind main", NEAR, 7000);
    tell(far, "send main", NEAR, 7000, 1, 9);
    assertThat(ask(near, "receive main 1")).isEqualTo("9 from " + FAR + ":7000");
    return ProcessStats.of(near).read().openRows(Scope.SOCKET).get(0).reason();
  }

  private String doctor(List<String> prefix, String name) throws IOException {
    List<String> command = new ArrayList<>(cable.near().prefix());
    command.addAll(prefix);
    command.addAll(List.of(Jars.built("bin/ringway").toString(), "doctor"));
    command.add("-Dringway.xdp.interfaces=" + name);
    command.add("-Dringway.stats.dir=" + statsFolder);
    return Command.run(command);
  }
}

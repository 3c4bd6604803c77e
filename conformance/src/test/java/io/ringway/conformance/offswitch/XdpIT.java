package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Sum;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ringway at the near end of a veth pair, and the JDK at the far one. */
@Tag("slow")
class XdpIT extends Parties {
  private static final String NEAR = "10.77.0.1";
  private static final String FAR = "10.77.0.2";

  private Party near;
  private Party far;

  @ParameterizedTest
  @CsvSource({"true, false", "true, true", "false, false"})
  void noDatagramIsLostOrOvertakenThroughSwitches(boolean nearEchoes, boolean selects)
      throws Exception {
    startBoth(selects);
    flow(nearEchoes);
    near.awaitAccelerated(0, "xdp");
    for (int round = 0; round < Effort.times(2, 8); round++) {
      near.accelerate(false);
      near.awaitKernel(0, OFF);
      near.accelerate(true);
      near.awaitAccelerated(0, "xdp");
    }
    assertNoDrops();
  }

  @Test
  void aFlowThatBeginsWhileOffWaitsOnTheKernel() throws Exception {
    startBoth(false);
    near.accelerate(false);
    flow(true);
    near.awaitKernel(0, OFF);
    assertThat(near.total(Counter.RX_ACCELERATED_PACKETS)).isZero();
    assertThat(near.total(Counter.TX_ACCELERATED_PACKETS)).isZero();
    near.accelerate(true);
    near.awaitAccelerated(0, "xdp");
  }

  @Test
  void aPeerThatIsStoppedOrKilledDelaysNothing() throws Exception {
    startBoth(false);
    flow(true);
    near.awaitAccelerated(0, "xdp");
    far.child().signal("STOP");
    near.accelerate(false);
    far.child().signal("CONT");
    near.awaitKernel(0, OFF);
    near.accelerate(true);
    near.awaitAccelerated(0, "xdp");

    far.child().kill();
    near.accelerate(false);
    near.accelerate(true);
    assertNoDrops();
  }

  private void startBoth(boolean selects) throws Exception {
    Prerequisite.run(
        "CAP_BPF, CAP_NET_ADMIN and CAP_NET_RAW",
        "setpriv",
        "--inh-caps=+bpf,+net_admin,+net_raw",
        "true");
    NetworkNamespace here = keep(NetworkNamespace.create());
    NetworkNamespace there = keep(NetworkNamespace.create());
    here.connect(NEAR + "/24", there, FAR + "/24");
    near =
        start(
            Jvm.on(Jdk.last()).in(here).ringway().set("xdp.interfaces", NetworkNamespace.VETH),
            DatagramNode.class,
            NEAR,
            selects);
    far = start(Jvm.on(Jdk.first()).in(there), DatagramNode.class, FAR, false);
    near.ask("port");
  }

  private void flow(boolean nearEchoes) throws Exception {
    Party echo = nearEchoes ? near : far;
    echo.ask("echo");
    (nearEchoes ? far : near).ask("send", nearEchoes ? NEAR : FAR, echo.ask("port"));
  }

  private void assertNoDrops() throws Exception {
    assertThat(ProcessStats.of(near.child()).read().total(Sum.RX_DROPS.key())).isZero();
    assertThat(near.count("received")).isPositive();
  }
}

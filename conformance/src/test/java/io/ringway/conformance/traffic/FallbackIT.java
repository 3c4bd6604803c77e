package io.ringway.conformance.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.traffic.Peer.Style;
import io.ringway.internal.stats.Reason;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What cannot be accelerated keeps working on the kernel, and the stats say why. */
@Tag("slow")
class FallbackIT {
  private static final int OTHER_UID = 54_321;

  @Test
  void anotherUserIsNotTrustedByEitherSide() throws Exception {
    try (Exchange exchange = new Exchange(ringway(), ringway().asUser(OTHER_UID))) {
      assertStaysOnKernel(exchange, Reason.UNTRUSTED_UID, exchange.ends());
    }
  }

  @Test
  void usersWhoListEachOtherGetRings() throws Exception {
    Jvm server = ringway().set("trust.uids", OTHER_UID);
    Jvm client = ringway().asUser(OTHER_UID).set("trust.uids", Command.run("id", "-u"));
    try (Exchange exchange = new Exchange(server, client)) {
      exchange.awaitRings();
      exchange.finish();
    }
  }

  @Test
  void aPeerOnAnotherHostIsNeverTried() throws Exception {
    try (NetworkNamespace here = NetworkNamespace.create();
        NetworkNamespace there = NetworkNamespace.create()) {
      here.connect("10.0.0.1/24", there, "10.0.0.2/24");
      try (Exchange exchange =
          new Exchange(
              ringway().in(here),
              Style.SELECTOR,
              ringway().in(there),
              Style.BLOCKING,
              "10.0.0.1")) {
        assertStaysOnKernel(exchange, Reason.REMOTE_PEER, exchange.ends());
      }
    }
  }

  @Test
  void upgradesCanBeSwitchedOff() throws Exception {
    try (Exchange exchange = new Exchange(ringway().set("upgrade", "off"), ringway())) {
      assertStaysOnKernel(exchange, Reason.UPGRADE_OFF, List.of(exchange.server));
    }
  }

  @Test
  @Tag("smoke")
  void aRuleCanExcludeAConnection() throws Exception {
    try (Exchange exchange =
        new Exchange(ringway(), ringway().set("exclude", "client 127.0.0.0/8"))) {
      assertStaysOnKernel(exchange, Reason.EXCLUDED_BY_RULE, List.of(exchange.client));
    }
  }

  @Test
  void aNoexecTempFolderKeepsJnrFromLoading() throws Exception {
    Prerequisite.run("the right to make a mount namespace", "unshare", "--mount", "true");
    String noexec = "mount --bind -o noexec \"$PWD\" \"$PWD\" && cd \"$PWD\" && exec \"$@\"";
    Jvm server = ringway().prefix(List.of("unshare", "--mount", "sh", "-c", noexec, "sh"));
    try (Exchange exchange = new Exchange(server, ringway())) {
      assertStaysOnKernel(exchange, Reason.NATIVE_UNAVAILABLE, List.of(exchange.server));
    }
  }

  private static Jvm ringway() {
    return Jvm.on(Jdk.first()).ringway();
  }

  private static void assertStaysOnKernel(Exchange exchange, Reason reason, List<Child> knowing)
      throws Exception {
    for (Child end : knowing) {
      exchange.awaitBusyConnections(
          end,
          "the reason is " + reason.key(),
          row -> row.path().equals("kernel") && row.reason().equals(reason.key()));
    }
    List<ProcessStats> both =
        List.of(ProcessStats.of(exchange.server), ProcessStats.of(exchange.client));
    exchange.run(1 << 20);
    exchange.finish();
    for (ProcessStats stats : both) {
      assertThat(stats.read().acceleratedBytes()).isZero();
    }
  }
}

package io.ringway.conformance.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.FabricHosts;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A handshake that fails leaves a working kernel connection, and its reason. */
@Tag("slow")
class FabricFallbackIT {
  @AutoClose private final Conversation talk = new Conversation();

  FabricFallbackIT() throws IOException {}

  @Test
  void aWrongSecretOpensNoEndpointAndLeavesAnErrorEntry() throws Exception {
    talk.clientJvm.set("fabric.secret-file", talk.hosts.newSecret());
    talk.start();
    talk.assertStaysOnKernel(Reason.FABRIC_WRONG_SECRET, talk.server, talk.client);
    assertThat(talk.hosts.near().run("ss", "-Htn", "state", "established"))
        .hasLineCount(Host.CONNECTIONS);

    Path segment = new StatsFolder(talk.server.statsFolder()).files().get(0);
    assertThat(SegmentFile.open(segment).errors())
        .as("one entry for each connection, however often its greeting was repeated")
        .hasSize(Host.CONNECTIONS)
        .allSatisfy(
            entry -> {
              assertThat(entry.syndrome()).isEqualTo("fabric_wrong_secret");
              assertThat(entry.source())
                  .hasToString(FabricHosts.FAR + ":" + entry.remote().getPort());
            });
  }

  @Test
  void theDefaultTransportsNeedRdma() throws Exception {
    talk.serverJvm.set("fabric.transports", "ib");
    talk.start();
    talk.assertStaysOnKernel(Reason.FABRIC_UNAVAILABLE, talk.server);
    assertThat(talk.server.finish()).as("what UCX printed").isEmpty();
    assertThat(talk.server.standardError()).containsOnlyOnce("ringway.fabric.transports=ib (");
  }

  @Test
  void aPeerOutsideTheNetworksDoesNotEvenLoadUcx() throws Exception {
    talk.serverJvm.set("fabric.networks", "10.1.0.0/16");
    talk.start();
    talk.assertStaysOnKernel(Reason.REMOTE_PEER, talk.server);
    assertThat(Files.readString(Path.of("/proc/" + talk.server.pid() + "/maps")))
        .doesNotContain("libucp");
  }

  @Test
  @Tag("smoke")
  void lostGreetingsAreRepeated() throws Exception {
    talk.drop("meta l4proto udp numgen inc mod 3 != 0");
    talk.startOnTheFabric();
    talk.transfer(talk.client, talk.server, 0, 1 << 20);
  }

  @Test
  void aFirewallMayBlockTheHandshake() throws Exception {
    talk.drop("meta l4proto udp");
    talk.start();
    talk.assertStaysOnKernel(Reason.FABRIC_UNANSWERED, talk.server, talk.client);
  }

  @Test
  void aFirewallMayBlockTheFabricAlone() throws Exception {
    talk.dropTheFabricAlone();
    talk.start();
    talk.assertStaysOnKernel(Reason.FABRIC_UNREACHABLE, talk.server, talk.client);
  }
}

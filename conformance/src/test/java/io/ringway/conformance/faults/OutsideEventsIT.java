package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.NetworkNamespace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator or the program's own heap does to a connection on rings. */
@Tag("slow")
class OutsideEventsIT {
  @Test
  void aFullHeapDoesNotHideAPeersDeath() throws Exception {
    try (Actor survivor = new Actor(Actor.eager().option("-Xmx32m"));
        Actor victim = new Actor()) {
      Wire.onRings("read", survivor, victim);
      survivor.must("block", "read", "read", Actor.FOREVER);
      survivor.must("exhaust", 2500);
      victim.child.kill();
      assertThat(survivor.ask("join", "read")).isEqualTo(Puppet.END);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sport", "dport"})
  void aKilledSocketResetsBothEnds(String end) throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor server = new Actor(Actor.eager().in(network));
        Actor client = new Actor(Actor.eager().in(network))) {
      Wire spared = Wire.onRings("spared", server, client);
      for (String call : List.of("read", "select", "write")) {
        Wire wire = Wire.onRings(call, server, client);
        server.must("block", call, call, Actor.FOREVER);
        client.must("block", call, call, Actor.FOREVER);
        network.run("ss", "--tcp", "--kill", end + " = " + wire.clientPort());
        if (call.equals("write")) {
          assertThat(server.ask("join", call)).isEqualTo(Actor.RESET_ON_WRITE);
          assertThat(client.ask("join", call)).isEqualTo(Actor.RESET_ON_WRITE);
        } else {
          assertThat(server.ask("join", call)).isEqualTo(Actor.RESET);
          assertThat(client.ask("join", call)).isEqualTo(Actor.RESET);
        }
      }
      spared.assertUnharmed();
    }
  }

  @Test
  void bytesThatHadArrivedOutliveAKilledSocketAndThenItsProcess() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor victim = new Actor(Actor.eager().in(network));
        Actor reader = new Actor(Actor.eager().in(network))) {
      Wire wire = Wire.onRings("unread", victim, reader);
      Wire.onRings("witness", victim, reader);
      long before = reader.number("received", "unread");
      victim.must("write", "unread", 1000);
      victim.child.signal("STOP");
      network.run("ss", "--tcp", "--kill", "dport = " + wire.clientPort());
      assertThat(reader.ask("write", "unread", Actor.FOREVER)).isEqualTo(Actor.RESET_ON_WRITE);
      victim.child.kill();
      assertThat(reader.ask("read", "witness", Actor.FOREVER)).isEqualTo(Puppet.END);
      assertThat(reader.ask("read", "unread", Actor.FOREVER)).isIn(Actor.RESET, Puppet.END);
      assertThat(reader.number("received", "unread")).isEqualTo(before + 1000);
    }
  }

  @Test
  void killingAStoppedPeersSocketFreesTheOtherEndAfterWhatHadArrived() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor stopped = new Actor(Actor.eager().in(network));
        Actor client = new Actor(Actor.eager().in(network))) {
      Wire wire = Wire.onRings("held", stopped, client);
      long before = client.number("received", "held");
      stopped.must("write", "held", 5000);
      stopped.child.signal("STOP");
      network.run("ss", "--tcp", "--kill", "dport = " + wire.clientPort());
      assertThat(client.ask("read", "held", Actor.FOREVER)).isEqualTo(Actor.RESET);
      assertThat(client.number("received", "held")).isEqualTo(before + 5000);
      client.must("close", "held");
      stopped.child.signal("CONT");
      assertThat(stopped.ask("read", "held", Actor.FOREVER)).isEqualTo(Actor.RESET);
    }
  }
}

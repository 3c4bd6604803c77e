package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import java.net.InetAddress;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class OwnAddressesIT {
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anAddressIsLocalJustWhileTheHostHasIt(int nonlocalBind) throws Exception {
    try (NetworkNamespace host = NetworkNamespace.create();
        NetworkNamespace other = NetworkNamespace.create()) {
      host.connect("10.0.0.1/24", other, "10.0.0.2/24");
      host.run("ip", "addr", "add", "fd00::1/64", "dev", NetworkNamespace.VETH, "nodad");
      for (String family : List.of("ipv4", "ipv6")) {
        host.run(
            "sh",
            "-c",
            "echo " + nonlocalBind + " > /proc/sys/net/" + family + "/ip_nonlocal_bind");
      }
      try (Child judge = Jvm.on(Jdk.first()).ringway().in(host).start(Judge.class)) {
        assertThat(judge.ask("10.0.0.1")).isEqualTo("true");
        assertThat(judge.ask("10.0.0.2")).isEqualTo("false");
        assertThat(judge.ask("10.0.0.255")).isEqualTo("false");
        assertThat(judge.ask("10.0.0.7")).isEqualTo("false");
        assertThat(judge.ask("fd00::7")).isEqualTo("false");

        host.run("ip", "addr", "add", "10.0.0.7/24", "dev", NetworkNamespace.VETH);
        host.run("ip", "addr", "add", "fd00::7/64", "dev", NetworkNamespace.VETH, "nodad");
        assertThat(judge.ask("10.0.0.7")).isEqualTo("true");
        assertThat(judge.ask("fd00::7")).isEqualTo("true");

        host.run("ip", "addr", "del", "10.0.0.7/24", "dev", NetworkNamespace.VETH);
        host.run("ip", "addr", "del", "fd00::7/64", "dev", NetworkNamespace.VETH);
        assertThat(judge.ask("10.0.0.7")).isEqualTo("false");
        assertThat(judge.ask("fd00::7")).isEqualTo("false");

        host.run("ip", "route", "add", "local", "10.9.0.0/16", "dev", "lo");
        assertThat(judge.ask("10.9.0.1"))
            .as("routed here, but no interface has it")
            .isEqualTo("false");
      }
    }
  }

  public static final class Judge {
    public static void main(String[] arguments) throws Exception {
      var isLocal =
          Class.forName("io.ringway.internal.device.shm.session.Sessions")
              .getMethod("isLocal", InetAddress.class);
      for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine(); ) {
        System.out.println(isLocal.invoke(null, InetAddress.getByName(input.nextLine())));
      }
    }
  }
}

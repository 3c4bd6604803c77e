package io.ringway.conformance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HarnessIT {
  @Test
  void childInANamespaceRunsAsAnotherUserUnderThePidWeKnow() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Child child = Jvm.on(Jdk.first()).in(network).asUser(54_321).start(Parrot.class)) {
      assertThat(child.ask("hello")).isEqualTo("hello from " + child.pid());
      assertThat(Command.run("stat", "-c", "%u", "/proc/" + child.pid())).isEqualTo("54321");
      assertThat(network.bytesSent("lo")).isZero();
      assertThat(child.finish()).isEmpty();
    }
  }

  @Test
  void silentChildIsKilledAtTheEndOfItsLifetime() throws Exception {
    try (Child child = Jvm.on(Jdk.first()).lifetime(Duration.ofMillis(200)).start(Parrot.class)) {
      assertThatThrownBy(child::nextLine).hasMessageContaining("killed for running too long");
    }
  }

  @Test
  void namespaceOfAKilledJvmIsRemovedAndThatOfALiveOneIsKept() throws Exception {
    NetworkNamespace.create().close(); // Skips the test where the child could make none.
    try (Child child = Jvm.on(Jdk.first()).start(Squatter.class)) {
      String name = "ringway-" + child.nextLine() + "-1";
      NetworkNamespace.create().close();
      assertThat(NetworkNamespace.names()).contains(name);

      child.kill();
      child.awaitExit();
      NetworkNamespace.create().close();
      assertThat(NetworkNamespace.names()).doesNotContain(name);
    }
  }

  static final class Squatter {
    private Squatter() {}

    public static void main(String[] arguments) throws Exception {
      try (NetworkNamespace network = NetworkNamespace.create()) {
        System.out.println(ProcessHandle.current().pid());
        System.in.readAllBytes();
      }
    }
  }

  static final class Parrot {
    private Parrot() {}

    public static void main(String[] arguments) {
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(line -> System.out.println(line + " from " + ProcessHandle.current().pid()));
    }
  }
}

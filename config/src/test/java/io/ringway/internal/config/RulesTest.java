package io.ringway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final InetSocketAddress CLIENT = new InetSocketAddress("10.1.2.3", 40_000);
  private static final InetSocketAddress SERVER = new InetSocketAddress("127.0.0.2", 9092);

  @ParameterizedTest
  @CsvSource({
    "'', '', true, true",
    "9092, '', true, true",
    "40000, '', false, false",
    "client, '', true, false",
    "'', server 9000-9092, true, false",
    "'', 9093-9100, true, true",
    "10.0.0.0/8, '', false, true",
    "'80, client 127.0.0.0/8 9092', '', true, false",
    "9092, client, false, true",
    "::/0, '', false, false"
  })
  void rulesSeeThePeersNetworkAndTheServersPort(
      String include, String exclude, boolean client, boolean server) {
    Settings settings = Settings.of(Map.of("ringway.include", include, "ringway.exclude", exclude));
    assertThat(settings.allows(Role.CLIENT, CLIENT, SERVER)).isEqualTo(client);
    assertThat(settings.allows(Role.SERVER, SERVER, CLIENT)).isEqualTo(server);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', true",
    "server 9092, client, true",
    "'', 10.0.0.0/8 80, true",
    "'', 10.0.0.0/8, false",
    "10.0.0.0/8, '', false",
    "80, '', false"
  })
  void aServerIsOpenToEveryClientOnlyIfNoRuleCouldRefuseOne(
      String include, String exclude, boolean open) {
    Settings settings = Settings.of(Map.of("ringway.include", include, "ringway.exclude", exclude));
    assertThat(settings.allowsEveryClient(SERVER)).isEqualTo(open);
  }

  @ParameterizedTest
  @CsvSource({
    "172.16.0.0/12, 172.31.255.255, true",
    "172.16.0.0/12, 172.32.0.0, false",
    "0.0.0.0/0, 9.9.9.9, true",
    "10.0.0.1, 10.0.0.1, true",
    "10.0.0.1, 10.0.0.0, false",
    "fc00::/7, fd12::1, true",
    "fc00::/7, fe80::1, false",
    "[::1], ::1, true",
    "127.0.0.0/8, ::ffff:127.0.0.1, true",
    "0.0.0.0/0, ::1, false"
  })
  void networkHoldsExactlyItsPrefix(String network, String address, boolean contained) {
    assertThat(Cidr.parse(network).contains(new InetSocketAddress(address, 0).getAddress()))
        .isEqualTo(contained);
  }
}

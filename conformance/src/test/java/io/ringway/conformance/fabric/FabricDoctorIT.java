package io.ringway.conformance.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricDoctorIT {
  @ParameterizedTest
  @CsvSource({"tcp, ok, 0", "ib, FAIL, 1"})
  void theDoctorTriesTheTransports(String transports, String verdict, int status) throws Exception {
    try (FabricHosts hosts = new FabricHosts()) {
      Jvm jvm = hosts.onNear(Jvm.on(Jdk.first()).ringwayOnClassPath());
      try (Child doctor =
          jvm.set("fabric.transports", transports).start("io.ringway.internal.doctor.Doctor")) {
        String line;
        do {
          line = doctor.nextLine();
        } while (!line.contains("fabric transports"));
        assertThat(line).startsWith(verdict);
        assertThat(doctor.awaitExit()).isEqualTo(status);
      }
    }
  }
}

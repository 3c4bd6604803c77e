package io.ringway.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Finding;
import java.io.IOException;
import java.lang.reflect.Proxy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelTrialsTest {
  /** A test cannot take a module out of the kernel, so one call gives the answer it would then. */
  @ParameterizedTest
  @CsvSource({"isAccepted, tcp_diag", "isProofOf, unix_diag"})
  void aMissingModuleIsNamed(String failingCall, String module) throws IOException {
    Linux real = Linux.load();
    Linux lacking =
        (Linux)
            Proxy.newProxyInstance(
                Linux.class.getClassLoader(),
                new Class<?>[] {Linux.class},
                (proxy, method, arguments) ->
                    method.getName().equals(failingCall) ? false : method.invoke(real, arguments));

    Finding diag = KernelTrials.run(lacking, false).get(1);

    assertThat(diag.level()).isEqualTo(Finding.Level.WARN);
    assertThat(diag.found()).startsWith(module + " does not answer");
    assertThat(diag.fix()).contains("modprobe");
  }
}

package io.ringway.internal.blockhound;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class AllowancesTest {
  /** BlockHound passes over a name that matches nothing. */
  @Test
  void everyAllowedMethodExists() {
    assertThat(Allowances.ALL)
        .isNotEmpty()
        .allSatisfy(
            allowed ->
                assertThat(Class.forName(allowed.className()).getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(allowed.methodName()));
  }
}

package io.ringway.conformance.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.RingPair;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class TimeZoneIT {
  @Test
  void aProgramOnRingsCanStillChooseItsTimeZone() throws Exception {
    try (Child child = Jvm.on(Jdk.first()).ringway().start(Traveller.class)) {
      assertThat(child.finish()).containsExactly("Asia/Tokyo");
    }
  }

  static final class Traveller {
    private Traveller() {}

    public static void main(String[] arguments) throws Exception {
      RingPair.open().close();
      System.setProperty("user.timezone", "Asia/Tokyo");
      System.out.println(TimeZone.getDefault().getID());
    }
  }
}

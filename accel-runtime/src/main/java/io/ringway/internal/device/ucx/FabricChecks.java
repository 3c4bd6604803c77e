package io.ringway.internal.device.ucx;

import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.os.Ucx;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The doctor's checks of the fabric. They contact no peer. The settings' check has the secret. */
public final class FabricChecks {
  private FabricChecks() {}

  public static List<Finding> run(Settings settings) {
    if (settings.get(Setting.FABRIC_NETWORKS).isEmpty()) {
      return List.of(Finding.ok("fabric", "off, as " + Setting.FABRIC_NETWORKS + " is unset"));
    }
    List<Finding> findings = new ArrayList<>();
    String transports = settings.get(Setting.FABRIC_TRANSPORTS);
    String check = "fabric library";
    try {
      Ucx ucx = Ucx.load();
      findings.add(Finding.ok(check, "UCX " + ucx.version()));
      check = "fabric transports";
      ucx.openWorker(transports).close();
      findings.add(Finding.ok(check, "a worker starts on " + transports));
    } catch (IOException e) {
      String cause = String.valueOf(e.getMessage());
      findings.add(Finding.failure(check, cause, Reason.FABRIC_UNAVAILABLE.advice()));
    }
    return findings;
  }
}

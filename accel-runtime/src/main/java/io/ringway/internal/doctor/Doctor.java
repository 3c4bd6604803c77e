package io.ringway.internal.doctor;

import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.config.UpgradeMode;
import io.ringway.internal.device.ucx.FabricChecks;
import io.ringway.internal.device.xdp.XdpChecks;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.spi.Finding.Level;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** {@code ringway doctor}: prints a line for each check, and exits with 1 if any failed. */
final class Doctor {
  /** A device adds its checks here. */
  private static final List<Function<Settings, List<Finding>>> CHECKS =
      List.of(HostChecks::run, ContainerChecks::run, XdpChecks::run, FabricChecks::run);

  private Doctor() {}

  public static void main(String[] arguments) {
    List<Finding> findings = examine();
    int width = findings.stream().mapToInt(finding -> finding.check().length()).max().orElse(1);
    for (Finding finding : findings) {
      String level = finding.level() == Level.OK ? "ok" : finding.level().name();
      String fix = finding.fix().isEmpty() ? "" : ". " + finding.fix();
      String format = "%-4s  %-" + width + "s  %s%s";
      System.out.println(
          Text.printable(
              String.format(Locale.ROOT, format, level, finding.check(), finding.found(), fix)));
    }
    System.exit(findings.stream().anyMatch(finding -> finding.level() == Level.FAIL) ? 1 : 0);
  }

  private static List<Finding> examine() {
    Settings settings;
    try {
      settings = Settings.load();
    } catch (InvalidSettingException e) {
      return List.of(Finding.failure("settings", String.valueOf(e.getMessage()), ""));
    }
    List<Finding> findings = new ArrayList<>();
    findings.add(Finding.ok("settings", settings.nonDefault().size() + " changed, all valid"));
    for (String warning : settings.warnings()) {
      findings.add(Finding.warning("settings", warning, ""));
    }
    if (settings.get(Setting.UPGRADE) == UpgradeMode.OFF) {
      findings.add(
          Finding.warning("settings", "nothing is accelerated", Reason.UPGRADE_OFF.advice()));
    }
    CHECKS.forEach(checks -> findings.addAll(checks.apply(settings)));
    return findings;
  }
}

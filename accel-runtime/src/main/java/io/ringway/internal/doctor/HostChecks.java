package io.ringway.internal.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringway.internal.boot.StandAside;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Finding;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The doctor's checks of what every device, and shared memory, needs. Each tries the real thing.
 */
final class HostChecks {
  private static final int TRIAL_BYTES = 1 << 16;
  private static final long AMPLE_DESCRIPTORS = 4096;
  private static final long AMPLE_MAPPINGS = 65_530;

  private HostChecks() {}

  static List<Finding> run(Settings settings) {
    List<Finding> findings = new ArrayList<>(List.of(jdk()));
    String temp = System.getProperty("java.io.tmpdir");
    try {
      Linux linux = Linux.load();
      findings.add(Finding.ok("native calls", originOfBindings(temp)));
      findings.add(user(linux));
      findings.add(sharedMemory(linux));
      findings.add(abstractNames(linux));
      findings.add(limit("descriptors", linux.descriptorLimit(), AMPLE_DESCRIPTORS, "ulimit -n "));
    } catch (IOException e) {
      findings.add(
          Finding.failure(
              "native calls",
              Text.cause(e),
              "Keep the tarball's lib folder whole, or point java.io.tmpdir, now "
                  + temp
                  + ", at a folder that allows writing and execution."));
    }
    findings.add(processors());
    findings.add(mappings());
    findings.add(statsFolder(settings));
    return findings;
  }

  private static Finding jdk() {
    String version = Runtime.version() + " at " + System.getProperty("java.home");
    String obstacle = StandAside.findObstacle();
    if (obstacle != null) {
      return Finding.failure("JDK", version, "Nothing can be accelerated, because " + obstacle);
    }
    try {
      JdkInternals.newDefaultProvider();
      JdkInternals.requireWhatDevicesUse();
      return Finding.ok("JDK", version);
    } catch (IOException | IllegalStateException e) {
      return Finding.failure("JDK", version, String.valueOf(e.getMessage()));
    }
  }

  /**
   * A copy in the temp folder is deleted once it has loaded, and /proc marks its name. One that
   * failed to load may stay mapped, but not for execution.
   */
  private static String originOfBindings(String temp) {
    try {
      for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
        if (mapping.matches(".* r-xp .*/libjffi-.*\\.so")) {
          return "loaded from " + mapping.substring(mapping.indexOf('/'));
        }
      }
      return "loaded through the temp folder " + temp;
    } catch (IOException noProc) {
      return "loaded";
    }
  }

  private static Finding user(Linux linux) {
    String found = "uid " + linux.uid();
    return linux.uid() != linux.overflowUid()
        ? Finding.ok("user", found + ", which a peer must share or list in ringway.trust.uids")
        : Finding.warning(
            "user",
            found + " stands for every unmapped user, so no peer on this host trusts it",
            "Run as another uid: user in Compose, runAsUser in Kubernetes.");
  }

  private static Finding processors() {
    return Finding.ok(
        "processors",
        Spinner.hasSeveralProcessors()
            ? Integer.toString(Runtime.getRuntime().availableProcessors())
            : "1, so nothing spins");
  }

  private static Finding sharedMemory(Linux linux) {
    try {
      int fd = linux.createSealedMemory("ringway-doctor", TRIAL_BYTES);
      try {
        linux.map(fd, TRIAL_BYTES).unmap();
      } finally {
        linux.close(fd);
      }
      return Finding.ok("memfd", "made, sealed and mapped");
    } catch (IOException e) {
      return Finding.failure("memfd", Text.cause(e), "Allow memfd_create in the seccomp profile.");
    }
  }

  private static Finding abstractNames(Linux linux) {
    try {
      ControlListener listener = linux.listen("ringway/doctor/" + UUID.randomUUID());
      if (listener != null) {
        listener.close();
      }
      return Finding.ok("Unix sockets", "an abstract name can be bound");
    } catch (IOException e) {
      return Finding.failure("Unix sockets", Text.cause(e), "Allow AF_UNIX in the sandbox.");
    }
  }

  private static Finding mappings() {
    try {
      long limit = Long.parseLong(Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).get(0));
      return limit("mappings", limit, AMPLE_MAPPINGS, "sysctl vm.max_map_count=");
    } catch (IOException e) {
      return Finding.warning("mappings", Text.cause(e), "Mount /proc to have this checked.");
    }
  }

  private static Finding limit(String check, long limit, long ample, String command) {
    String found = "up to " + limit;
    return limit >= ample
        ? Finding.ok(check, found)
        : Finding.warning(check, found, "For many connections, raise it: " + command + ample);
  }

  private static Finding statsFolder(Settings settings) {
    if (!settings.get(Setting.STATS)) {
      return Finding.ok("stats folder", "unused, as " + Setting.STATS + " is false");
    }
    List<String> problems = new ArrayList<>();
    Stats.open(settings.get(Setting.STATS_DIR), settings.get(Setting.STATS_SOCKETS), problems::add)
        .close();
    return problems.isEmpty()
        ? Finding.ok("stats folder", "a segment can be made")
        : Finding.failure("stats folder", problems.get(0), "");
  }
}

package io.ringway.internal.boot;

import io.ringway.internal.config.Settings;
import io.ringway.internal.service.Services;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.runlog.RunLogFile;
import io.ringway.internal.stats.runlog.RunRecorder;
import io.ringway.internal.udp.DatagramSockets;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Records the run, and writes its log at exit. Not loaded unless the run log is on. */
final class RunLogHook extends LastStep {
  private final Services services;
  private final DatagramSockets datagrams;
  private final Path folder;
  private final RunRecorder recorder;

  private RunLogHook(Services services, DatagramSockets datagrams, Path folder) {
    super("ringway-run-log");
    this.services = services;
    this.datagrams = datagrams;
    this.folder = folder;
    recorder = new RunRecorder(services.stats());
  }

  /** Must come before the first socket. A useless folder is named now, not when the run is lost. */
  static void install(
      Services services, DatagramSockets datagrams, Path folder, Consumer<String> warn) {
    try {
      Files.createDirectories(folder);
      folder.getFileSystem().provider().checkAccess(folder, AccessMode.WRITE);
    } catch (IOException e) {
      warn.accept(complaint(folder, e) + " Mend that before the process exits.");
    }
    RunLogHook hook = new RunLogHook(services, datagrams, folder);
    services.loop().execute(() -> services.loop().everySecond(hook.recorder::tick));
    // If a shutdown hook has opened the first channel, there is no run to log.
    boolean unused = hook.schedule();
  }

  @Override
  void finish(boolean hooksHaveEnded) {
    datagrams.settleAtExit(hooksHaveEnded);
    Settings settings = services.settings();
    try {
      RunLogFile.write(recorder.finish(settings.all(), settings.nonDefault().keySet()), folder);
    } catch (IOException e) {
      say(services.log(), "Ringway: " + complaint(folder, e), true);
    }
  }

  private static String complaint(Path folder, IOException failure) {
    boolean inTheWay = failure instanceof FileAlreadyExistsException;
    return Text.printable(
        "cannot write the run log to "
            + folder
            + " (ringway.runlog.dir): "
            + (inTheWay ? "a file is in the way" : Text.cause(failure))
            + ".");
  }
}

package io.ringway.internal.stats;

import java.io.IOException;

/**
 * Who wrote a segment.
 *
 * @param name the main class or jar, without arguments
 * @param startTicks the kernel's start time of the process, which tells it from a reuse of its pid
 * @param pidNamespace the inode of the namespace in which the pid has meaning, or zero if unknown
 * @param startMillis when the segment was made, since the epoch
 * @param exited whether the process closed the segment on its way out
 */
public record ProcessInfo(
    long pid,
    String name,
    long startTicks,
    long pidNamespace,
    long startMillis,
    long heartbeatMillis,
    boolean exited) {
  static final long HEARTBEAT_TIMEOUT_MILLIS = 10_000;

  public static ProcessInfo current() {
    long now = System.currentTimeMillis();
    String name =
        mainName(
            System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", ""));
    try {
      Proc.Status self = Proc.status("self");
      return new ProcessInfo(
          self.pid(), name, self.startTicks(), Proc.pidNamespace(), now, now, false);
    } catch (IOException noProcFileSystem) {
      return new ProcessInfo(ProcessHandle.current().pid(), name, 0, 0, now, now, false);
    }
  }

  /** Asks the kernel where the pid means something to us, and trusts the heartbeat elsewhere. */
  public boolean isLive() {
    if (exited) {
      return false;
    }
    if (!sharesPidNamespace()) {
      return System.currentTimeMillis() - heartbeatMillis < HEARTBEAT_TIMEOUT_MILLIS;
    }
    return Proc.isRunning(pid, startTicks);
  }

  /** Whether the pid means the same process here. */
  public boolean sharesPidNamespace() {
    return pidNamespace != 0 && pidNamespace == Proc.pidNamespace();
  }

  /** The launcher's command without the arguments, which may hold secrets. */
  static String mainName(String command, String classPath) {
    if (classPath.endsWith(".jar") && command.startsWith(classPath)) {
      return classPath.substring(classPath.lastIndexOf('/') + 1);
    }
    String[] words = command.split(" ", 3);
    boolean sourceFile = words.length > 1 && words[0].contains("com.sun.tools.javac.launcher.");
    String main = words[sourceFile ? 1 : 0];
    return main.isEmpty() ? "java" : main.substring(main.lastIndexOf('/') + 1);
  }
}

package io.ringway.internal.stats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What /proc says of processes. ProcessHandle starts slowly, and counts a zombie as alive. */
public final class Proc {
  // Fields of /proc/PID/stat, counted from the one after the command's name. See proc_pid_stat(5).
  private static final int STATE_FIELD = 0;
  private static final int START_TIME_FIELD = 19;

  public record Status(long pid, boolean zombie, long startTicks) {}

  private Proc() {}

  public static Status status(String pid) throws IOException {
    String stat = read(pid, "stat");
    int nameEnd = stat.lastIndexOf(')');
    if (nameEnd < 0) {
      throw new IOException("the process is gone");
    }
    String[] fields = stat.substring(nameEnd + 2).split(" ", -1);
    return new Status(
        Long.parseLong(stat.substring(0, stat.indexOf(' '))),
        fields[STATE_FIELD].equals("Z") || fields[STATE_FIELD].equals("X"),
        Long.parseLong(fields[START_TIME_FIELD]));
  }

  public static boolean isRunning(long pid, long startTicks) {
    String name = Long.toString(pid);
    try {
      Status status = status(name);
      return !status.zombie() && status.startTicks() == startTicks;
    } catch (IOException e) {
      // Being out of descriptors must not make a live process look dead.
      return new File("/proc", name).exists();
    }
  }

  /** The inode of this process's pid namespace, or zero if it cannot be known. */
  public static long pidNamespace() {
    try {
      String link = Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
      return Long.parseLong(link.substring(link.indexOf('[') + 1, link.indexOf(']')));
    } catch (IOException unknown) {
      return 0;
    }
  }

  /** A container's is its id or its pod's name, unless it was given another. Empty if unknown. */
  public static String hostName() {
    try {
      return read("sys/kernel", "hostname").strip();
    } catch (IOException | SecurityException unknown) {
      return "";
    }
  }

  public static long effectiveUid() throws IOException {
    String status = read("self", "status");
    String[] uids = status.substring(status.indexOf("\nUid:")).split("\t", 4);
    return Long.parseLong(uids[2]);
  }

  private static String read(String pid, String file) throws IOException {
    try (InputStream in = new FileInputStream(new File(new File("/proc", pid), file))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}

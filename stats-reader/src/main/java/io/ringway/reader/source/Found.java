package io.ringway.reader.source;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.unseen.Survey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A segment, and its process as it was when the segment was found.
 *
 * @param hostPid its pid in the reader's namespace, if it can be seen from there
 * @param hostName as the process sees it, or empty
 */
public record Found(
    SegmentFile file, ProcessInfo process, boolean live, OptionalLong hostPid, String hostName) {
  /** The keys of {@link #identity}. */
  public static final List<String> IDENTITY =
      List.of("host_pid", "hostname", "pid_namespace", "uid");

  public static Found of(SegmentFile file) throws SegmentException {
    return of(file, new ProcessTable());
  }

  static Found of(SegmentFile file, ProcessTable processes) throws SegmentException {
    ProcessInfo process = file.process();
    OptionalLong hostPid =
        process.exited() ? OptionalLong.empty() : processes.writerOf(file, process);
    return new Found(file, process, hostPid.isPresent() || file.isLive(), hostPid, file.hostName());
  }

  public Snapshot read() throws Failure {
    try {
      return file.read();
    } catch (SegmentException e) {
      throw new Failure(file.path(), e);
    }
  }

  /** Its release of Ringway, or empty if the segment does not say. */
  public String release() throws Failure {
    try {
      return file.release();
    } catch (SegmentException e) {
      throw new Failure(file.path(), e);
    }
  }

  /** Asks the kernel about the process's TCP connections that Ringway does not carry. */
  public Survey survey() {
    if (!live) {
      return Survey.impossible("the process has ended");
    }
    if (hostPid.isEmpty()) {
      // A copy lacks the connections that Ringway has taken on since it was made.
      return Survey.impossible(
          process.sharesPidNamespace()
              ? "this file is not the one that the process writes to"
              : "the process is in another pid namespace, which cannot be seen from here; run ringway-stats there, or as root on the host");
    }
    Path folder = ProcessTable.folderOf(hostPid.getAsLong());
    return Survey.of(folder, file::carried, new NativeDiag(folder));
  }

  /** As {@link #read}, with those connections among the reasons and in the traffic. */
  public Snapshot readWithUnseen() throws Failure {
    return read().plus(survey().reasons());
  }

  public Found refresh() throws Failure {
    try {
      boolean running =
          hostPid.isPresent() && Proc.isRunning(hostPid.getAsLong(), process.startTicks());
      boolean stillLive =
          running || (hostPid.isEmpty() && Deadline.FOR_FILES.call(uid(), this::isLiveUnseen));
      ProcessInfo now = file.process();
      return new Found(file, now, stillLive && !now.exited(), hostPid, file.hostName());
    } catch (IOException e) {
      throw new Failure(file.path(), e);
    }
  }

  private boolean isLiveUnseen() throws SegmentException {
    file.lookAtLock();
    return file.isLive();
  }

  /** The owner of the file, which unlike its contents cannot be made up. */
  public long uid() {
    return file.status().uid();
  }

  public boolean isAnotherUsers() {
    try {
      return uid() != Proc.effectiveUid();
    } catch (IOException unknown) {
      return true;
    }
  }

  /** Whether its pid is one of another namespace than the reader's. */
  public boolean isInContainer() {
    return process.pidNamespace() != 0 && !process.sharesPidNamespace();
  }

  /** Whether the text is its host name, or the number of its pid namespace. */
  public boolean isIn(String container) {
    return container.equals(hostName) || container.equals(Long.toString(process.pidNamespace()));
  }

  /** What tells it from another process with the same pid. Null is unknown, or does not apply. */
  public Map<String, @Nullable Object> identity() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("host_pid", hostPid.isPresent() ? hostPid.getAsLong() : null);
    fields.put("hostname", isInContainer() && !hostName.isEmpty() ? hostName : null);
    fields.put("pid_namespace", isInContainer() ? process.pidNamespace() : null);
    fields.put("uid", uid());
    return fields;
  }

  public String state() {
    return live ? "live" : "dead";
  }

  /** "pid 7 (Feed)", or "pid 1 (Feed, container web 4026532201, host pid 5120)". */
  public String title() {
    List<String> parts = new ArrayList<>(List.of(process.name()));
    if (isInContainer()) {
      parts.add("container " + container());
      hostPid.ifPresent(pid -> parts.add("host pid " + pid));
    }
    return "pid " + process.pid() + " (" + String.join(", ", parts) + ")";
  }

  /** The containers of one pod have one host name, so the namespace's number follows it. */
  public String container() {
    return (hostName + " " + process.pidNamespace()).strip();
  }
}

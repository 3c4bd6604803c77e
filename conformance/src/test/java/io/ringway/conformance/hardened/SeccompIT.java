package io.ringway.conformance.hardened;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.hardened.Node.Pair;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the same-host path to what Docker's default seccomp profile allows with no capability. */
class SeccompIT {
  /**
   * The part of the profile that a JVM and Ringway have a use for. Before adding a name, find it in
   * the first, unconditional list of seccomp/default.json in the moby/profiles repository. The
   * exceptions are arch_prctl, which x86-64 gets, and clone and socket, whose arguments count.
   */
  private static final Set<String> ALLOWED =
      Set.of(
          """
          accept accept4 access arch_prctl bind brk chdir chmod clock_getres clock_gettime
          clock_nanosleep clone close connect dup dup2 dup3 epoll_create1 epoll_ctl epoll_pwait
          epoll_wait eventfd2 execve exit exit_group faccessat faccessat2 fallocate fchdir fchmod
          fchmodat fcntl flock fstat fstatfs ftruncate futex getcpu getcwd getdents64 getegid
          geteuid getgid getpeername getpid getppid getrandom getrlimit getrusage getsockname
          getsockopt gettid gettimeofday getuid ioctl kill listen lseek lstat madvise membarrier
          memfd_create mkdir mkdirat mmap mprotect mremap munlock munmap nanosleep newfstatat open
          openat pipe pipe2 poll ppoll prctl pread64 prlimit64 pwrite64 read readlink readlinkat
          readv recvfrom recvmsg rename renameat renameat2 restart_syscall rmdir rseq rt_sigaction
          rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield sendmsg sendto set_robust_list
          set_tid_address setsockopt shutdown socket socketpair stat statfs statx sysinfo tgkill
          times uname unlink unlinkat wait4 write writev\
          """
              .split("\\s+"));

  /** Tracing is slow, so the trace leaves out every allowed call but these. */
  private static final Set<String> WATCHED =
      Set.of("clone", "execve", "getsockopt", "memfd_create", "sendmsg", "socket");

  private static final Pattern CALL = Pattern.compile("(?m)^[0-9]+ +([a-z0-9_]+)\\(");

  @TempDir Path folder;

  /** In one network the ends prove who they are through netlink, and in two they use the folder. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunMakesOnlyCallsThatTheProfileAllows(boolean oneNetwork) throws Exception {
    Prerequisite.run("strace", "strace", "-o", "/dev/null", "true");
    try (Node node = new Node(folder)) {
      NetworkNamespace clients = oneNetwork ? node.serverNetwork : node.clientNetwork;
      Jvm server = node.contain(traced("server"), node.serverNetwork, !oneNetwork);
      try (Pair pair = Node.talk(server, node.contain(traced("client"), clients, !oneNetwork))) {
        pair.finish();
      }
    }
    String trace = traceOfTheJvm("server") + traceOfTheJvm("client");
    Set<String> calls = new TreeSet<>();
    CALL.matcher(trace).results().forEach(call -> calls.add(call.group(1)));
    calls.remove("clone3");

    assertThat(calls).contains("memfd_create", "sendmsg", "clone").isSubsetOf(ALLOWED);
    assertThat(trace.lines()).noneMatch(line -> line.matches(".*(AF_VSOCK|AF_ALG|CLONE_NEW).*"));
    assertThat(trace.contains(oneNetwork ? "NETLINK_SOCK_DIAG" : "TCP_SAVED_SYN")).isTrue();
  }

  /** A run misses the rare paths, but every native call is declared in one class. */
  @Test
  void theBindingsDeclareNoOtherCallButForXdp() throws IOException {
    String source =
        Files.readString(
            Jars.built("accel-runtime/src/main/java/io/ringway/internal/os/jnr/LibC.java"));
    Set<String> others = new TreeSet<>();
    Pattern.compile("(?:new CFunction\\(\"|SYSCALL\\.call\\(\\s*(?:ARCHITECTURE\\.)?)(\\w+)")
        .matcher(source)
        .results()
        .forEach(found -> others.add(systemCallOf(found.group(1))));
    others.removeAll(ALLOWED);

    assertThat(others)
        .containsExactlyInAnyOrder("bpf", "calloc", "free", "getpagesize", "strerror", "syscall");
  }

  private static String systemCallOf(String function) {
    return switch (function) {
      case "eventfd" -> "eventfd2";
      case "eventfd_read" -> "read";
      case "eventfd_write" -> "write";
      case "recv" -> "recvfrom";
      case "send" -> "sendto";
      case "memfdCreateCall" -> "memfd_create";
      default -> function.replaceFirst("Call$", "").toLowerCase(Locale.ROOT);
    };
  }

  /** The profile answers clone3 with ENOSYS, so that the C library falls back on clone. */
  private Jvm traced(String name) {
    String output = "--output=" + folder.resolve(name);
    String dull =
        ALLOWED.stream().filter(call -> !WATCHED.contains(call)).collect(joining(",?", "!?", ""));
    return Node.accelerated()
        .prefix(List.of("strace", "-f", "-qq", "-s0", "--seccomp-bpf", "--trace=" + dull))
        .prefix(List.of("--inject=clone3:error=ENOSYS", output));
  }

  /** What comes before the JVM builds the container. */
  private String traceOfTheJvm(String name) throws IOException {
    String trace = Files.readString(folder.resolve(name));
    return trace.substring(trace.indexOf("/bin/java\""));
  }
}

package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;
import static java.util.Map.entry;

import io.ringway.internal.os.Ucx;
import io.ringway.internal.os.UcxWorker;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import jnr.ffi.LibraryLoader;
import jnr.ffi.LibraryOption;

/** {@link Ucx} through jnr. */
public final class JnrUcx implements Ucx {
  /** What the JVM and this binding depend on, whatever the user's environment says. */
  private static final Map<String, String> REQUIRED =
      Map.ofEntries(
          // The JVM takes SIGSEGV and its kin in ordinary running, and SIGHUP to shut down.
          entry("UCX_ERROR_SIGNALS", ""),
          entry("UCX_DEBUG_SIGNO", "0"),
          // The hooks patch mmap and malloc under running threads, for caches that go unused here.
          entry("UCX_MEM_EVENTS", "n"),
          entry("UCX_MEM_MMAP_HOOK_MODE", "none"),
          entry("UCX_MEM_MALLOC_HOOKS", "n"),
          entry("UCX_MEM_MALLOC_RELOC", "n"),
          entry("UCX_RCACHE_ENABLE", "n"),
          entry("UCX_MEMTYPE_CACHE", "n"),
          // Messages are copied through UCX's registered buffers, so ours need no registration.
          entry("UCX_ZCOPY_THRESH", "inf"),
          entry("UCX_RNDV_THRESH", "inf"),
          // A blocking connect would hold up every other peer.
          entry("UCX_TCP_CONN_NB", "y"),
          // UCX 1.13 aborts the process when a UD endpoint times out before it has connected.
          entry("UCX_UD_TIMEOUT", "5000000m"),
          // Without this, shared memory is not offered to endpoints that report failures.
          entry("UCX_MM_ERROR_HANDLING", "y"));

  /** UCX would log to stdout, which is the program's. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "UCX_LOG_FILE", "stderr",
          "UCX_LOG_LEVEL", "fatal",
          "UCX_WARN_UNUSED_ENV_VARS", "n",
          "UCX_VFS_ENABLE", "n");

  private final LibUcp ucp;

  public JnrUcx() {
    Map<String, String> set = setEnvironment();
    try {
      ucp =
          LibraryLoader.create(LibUcp.class)
              .option(LibraryOption.IgnoreError, true)
              .failImmediately()
              .load("libucp.so.0");
    } finally {
      restoreEnvironment(set);
    }
  }

  @Override
  public String version() {
    return ucp.ucp_get_version_string();
  }

  @Override
  public synchronized UcxWorker openWorker(String transports) throws IOException {
    Map<String, String> set = setEnvironment();
    try {
      return new JnrUcxWorker(ucp, transports);
    } finally {
      restoreEnvironment(set);
    }
  }

  /** UCX installs its handlers while it is being loaded, when only variables can reach it. */
  private static Map<String, String> setEnvironment() {
    Map<String, String> variables = new HashMap<>(DEFAULTS);
    variables.keySet().removeAll(System.getenv().keySet());
    variables.putAll(REQUIRED);
    variables.forEach((name, value) -> C.setenv(name, value, 1));
    return variables;
  }

  /** Child processes must not inherit these. The JDK's copy still has the values from the start. */
  private static void restoreEnvironment(Map<String, String> set) {
    for (String name : set.keySet()) {
      String original = System.getenv(name);
      if (original == null) {
        C.unsetenv(name);
      } else {
        C.setenv(name, original, 1);
      }
    }
  }
}

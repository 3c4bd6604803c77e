package io.ringway.internal.os.jnr.ucx;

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

  public JnrUcx() throws IOException {
    Environment environment = overrideEnvironment();
    try (environment) {
      ucp =
          LibraryLoader.create(LibUcp.class)
              .option(LibraryOption.IgnoreError, true)
              .failImmediately()
              .load("libucp.so.0");
    }
  }

  @Override
  public String version() {
    return ucp.ucp_get_version_string();
  }

  @Override
  public synchronized UcxWorker openWorker(String transports) throws IOException {
    Environment environment = overrideEnvironment();
    try (environment) {
      return new JnrUcxWorker(ucp, transports);
    }
  }

  /**
   * UCX installs its handlers while it is being loaded, before any call can reach it. And {@code
   * ucp_config_modify} cannot name the transport that a key such as {@code TIMEOUT} is meant for.
   */
  private static Environment overrideEnvironment() throws IOException {
    Map<String, String> variables = new HashMap<>(DEFAULTS);
    variables.keySet().removeAll(System.getenv().keySet());
    variables.putAll(REQUIRED);
    return new Environment(variables);
  }
}

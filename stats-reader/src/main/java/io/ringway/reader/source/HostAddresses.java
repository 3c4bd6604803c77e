package io.ringway.reader.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The addresses of the network namespaces that have a process in /proc, but for one. */
final class HostAddresses {
  /** The kernel gives the host's own pid namespace this fixed number. */
  private static final long HOST_PID_NAMESPACE = 0xEFFF_FFFCL;

  /** A router's table has millions. */
  private static final int MAX_LINES = 100_000;

  private final Map<String, Long> pidByAddress = new HashMap<>();
  private final Set<Object> namespaces = new HashSet<>();
  private boolean complete;

  /**
   * @param except a process whose namespace is left out
   */
  HostAddresses(OptionalLong except) {
    List<Long> pids = ProcessTable.pids();
    // Mounted with hidepid, /proc lacks other users' processes, the first among them.
    complete = Proc.pidNamespace() == HOST_PID_NAMESPACE && pids.contains(1L);
    except.ifPresent(this::add);
    pidByAddress.clear();
    pids.forEach(this::add);
  }

  /** The host of an address as {@link Text#address} words it, with no port or scope. */
  static String host(String address) {
    return address.replaceFirst(":[0-9]+$", "").replaceFirst("%[^\\]]*", "");
  }

  /** The first process of a namespace that has this {@link #host}. */
  OptionalLong holder(String host) {
    Long pid = pidByAddress.get(host);
    return pid == null ? OptionalLong.empty() : OptionalLong.of(pid);
  }

  /** Whether every process of the host was seen. */
  boolean isComplete() {
    return complete;
  }

  private void add(long pid) {
    Path net = ProcessTable.folderOf(pid).resolve("net");
    try {
      // Unlike ns/net, this file's inode tells namespaces apart for any user.
      if (namespaces.add(Files.getAttribute(net.resolve("fib_trie"), "unix:ino"))) {
        addVersion4(pid, lines(net.resolve("fib_trie")));
        for (String line : lines(net.resolve("if_inet6"))) {
          InetAddress address = InetAddress.getByAddress(HexFormat.of().parseHex(line, 0, 32));
          pidByAddress.putIfAbsent(host(Text.address(new InetSocketAddress(address, 0))), pid);
        }
      }
    } catch (NoSuchFileException ignored) {
      // The process has ended, or the kernel has no IPv6.
    } catch (IOException | UncheckedIOException hidden) {
      complete &= !Files.exists(net);
    }
  }

  /** A line "|-- 10.0.0.2" is followed by one for each route to that address. */
  private void addVersion4(long pid, List<String> trie) {
    String address = "";
    for (String line : trie) {
      if (line.startsWith("|-- ")) {
        address = line.substring("|-- ".length());
      } else if (line.equals("/32 host LOCAL")) {
        pidByAddress.putIfAbsent(address, pid);
      }
    }
  }

  private List<String> lines(Path file) throws IOException {
    try (Stream<String> all = Files.lines(file, ISO_8859_1)) {
      List<String> lines = all.limit(MAX_LINES).map(String::strip).toList();
      complete &= lines.size() < MAX_LINES;
      return lines;
    }
  }
}

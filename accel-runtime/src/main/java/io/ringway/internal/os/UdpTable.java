package io.ringway.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;

/**
 * One reading of this network namespace's UDP sockets, from /proc. It needs no native code, but
 * reads files, and so is not for the program's threads.
 */
public final class UdpTable implements SocketDrops {
  private static final int INODE_COLUMN = 9;
  private static final int DROPS_COLUMN = 12;

  /** The kernel hands the table out by the page, and skips a row if another goes meanwhile. */
  private static final int MOST_READINGS = 3;

  private final Map<String, Long> dropsByLink = new HashMap<>();
  private int readings;

  @Override
  public long of(int descriptor) {
    try {
      String link = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      while (!dropsByLink.containsKey(link) && readings < MOST_READINGS) {
        readings++;
        read("udp6");
        read("udp");
      }
      return dropsByLink.getOrDefault(link, UNKNOWN);
    } catch (IOException | SecurityException closedOrHidden) {
      return UNKNOWN;
    }
  }

  /** The errors of all UDP sockets here, which grow with each one's drops, or {@link #UNKNOWN}. */
  public static long receiveErrors() {
    List<String> namesAndValues =
        lines("snmp").stream().filter(line -> line.startsWith("Udp: ")).toList();
    int column = namesAndValues.size() == 2 ? words(namesAndValues.get(0)).indexOf("InErrors") : -1;
    if (column < 0) {
      return UNKNOWN;
    }
    long errors = Long.parseUnsignedLong(words(namesAndValues.get(1)).get(column));
    for (String line : lines("snmp6")) {
      if (line.startsWith("Udp6InErrors")) {
        errors += Long.parseUnsignedLong(words(line).get(1));
      }
    }
    return errors;
  }

  private void read(String table) {
    List<String> lines = lines(table);
    for (int i = 1; i < lines.size(); i++) {
      List<String> row = words(lines.get(i));
      if (row.size() > DROPS_COLUMN) {
        // Older kernels print the count with a sign.
        long drops = Integer.toUnsignedLong((int) Long.parseLong(row.get(DROPS_COLUMN)));
        dropsByLink.put("socket:[" + row.get(INODE_COLUMN) + "]", drops);
      }
    }
  }

  private static List<String> words(String line) {
    StringTokenizer tokens = new StringTokenizer(line);
    String[] words = new String[tokens.countTokens()];
    for (int i = 0; i < words.length; i++) {
      words[i] = tokens.nextToken();
    }
    return List.of(words);
  }

  private static List<String> lines(String file) {
    try (InputStream text = new FileInputStream("/proc/self/net/" + file)) {
      return new String(text.readAllBytes(), ISO_8859_1).lines().toList();
    } catch (IOException | SecurityException hiddenOrWithoutIpv6) {
      return List.of();
    }
  }
}

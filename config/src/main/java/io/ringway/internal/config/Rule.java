package io.ringway.internal.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Picks connections by this end's role, the peer's network and the server's port, as in {@code
 * client 127.0.0.0/8 9092-9094}. A part that is left out matches everything.
 */
public record Rule(@Nullable Role role, @Nullable Cidr network, int firstPort, int lastPort) {
  private static final int MAX_PORT = 65_535;

  static Rule parse(String text) {
    Role role = null;
    Cidr network = null;
    String ports = null;
    for (String term : Text.split(text.toUpperCase(Locale.ROOT), " \t")) {
      if (role == null && (term.equals("CLIENT") || term.equals("SERVER"))) {
        role = Role.valueOf(term);
      } else if (network == null && (term.contains(".") || term.contains(":"))) {
        network = Cidr.parse(term);
      } else if (ports == null) {
        ports = term;
      } else {
        throw new IllegalArgumentException(term + " is one term too many");
      }
    }
    if (ports == null) {
      return new Rule(role, network, 0, MAX_PORT);
    }
    int dash = ports.indexOf('-');
    int last = (int) Text.number(ports.substring(dash + 1), MAX_PORT);
    int first = dash < 0 ? last : (int) Text.number(ports.substring(0, dash), last);
    return new Rule(role, network, first, last);
  }

  boolean matches(Role ownRole, InetSocketAddress local, InetSocketAddress remote) {
    int serverPort = (ownRole == Role.SERVER ? local : remote).getPort();
    InetAddress peer = remote.getAddress();
    return (role == null || role == ownRole)
        && (network == null || (peer != null && network.contains(peer)))
        && serverPort >= firstPort
        && serverPort <= lastPort;
  }

  /** Whether it matches a server on this port, for at least some peers. */
  boolean namesServer(int port) {
    return role != Role.CLIENT && port >= firstPort && port <= lastPort;
  }

  @Override
  public String toString() {
    StringJoiner terms = new StringJoiner(" ");
    if (role != null) {
      terms.add(role.name().toLowerCase(Locale.ROOT));
    }
    if (network != null) {
      terms.add(network.toString());
    }
    if (firstPort > 0 || lastPort < MAX_PORT || terms.length() == 0) {
      terms.add(firstPort == lastPort ? Integer.toString(firstPort) : firstPort + "-" + lastPort);
    }
    return terms.toString();
  }
}

package io.ringway.conformance.agent;

import static io.ringway.conformance.agent.Transcript.action;
import static io.ringway.conformance.agent.Transcript.value;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.conformance.harness.Routes;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;

/**
 * How a socket finds and uses a proxy. Every target is a port of our own or a name for the proxy.
 */
final class ProxyScenarios {
  private ProxyScenarios() {}

  static void run() throws Exception {
    Authenticator.setDefault(
        new Authenticator() {
          @Override
          protected PasswordAuthentication getPasswordAuthentication() {
            return new PasswordAuthentication("user", "word".toCharArray());
          }
        });
    try (Socket refuser = Transcript.refuser();
        ProxyServer open = new ProxyServer(false);
        ProxyServer guarded = new ProxyServer(true)) {
      SocketAddress target = refuser.getLocalSocketAddress();
      tunnel(Proxy.Type.SOCKS, open);
      tunnel(Proxy.Type.HTTP, open);
      byProperties(open, target);

      select(socks(open.address()));
      value("by selector", () -> visit(new Socket(), target));
      value("name left to the proxy", () -> visit(new Socket(), named("far.invalid")));
      value("proxy refuses", () -> visit(new Socket(), named(ProxyServer.REFUSED_HOST)));
      value("no proxy wanted", () -> visit(new Socket(Proxy.NO_PROXY), target));
      value("selector bypassed", () -> visit(new Socket(socks(guarded.address())), target));
      try (Socket socket = new Socket()) {
        action("proxy silent", () -> socket.connect(named(ProxyServer.SILENT_HOST), 500));
      }

      select(socks(guarded.address()));
      value("with a password", () -> visit(new Socket(), target));
      select(socks(target), socks(open.address()));
      value("first proxy down", () -> visit(new Socket(), target));
      select(new Proxy(Proxy.Type.HTTP, open.address()));
      value("HTTP proxy ignored", () -> visit(new Socket(), target));
      select();
      value("no proxies", () -> visit(new Socket(), target));
      ProxySelector.setDefault(null);
      value("no selector", () -> visit(new Socket(), target));
    }
  }

  /** The connection to a proxy is one like any other, and takes the same path. */
  private static void tunnel(Proxy.Type type, ProxyServer server) throws Exception {
    Proxy proxy = new Proxy(type, server.address());
    try (Socket socket = new Socket(proxy)) {
      socket.connect(named(ProxyServer.ECHO_HOST), 20_000);
      var local = new InetSocketAddress(Transcript.LOOPBACK, socket.getLocalPort());
      Routes.prove(local, server.address(), () -> Transcript.pass(socket, socket, 1));
      value(type + " tunnel", () -> socket + " " + Transcript.pass(socket, socket, 2));
      socket.setSoTimeout(10);
      value(type + " tunnel, timeout", socket.getInputStream()::read);
      socket.setSoTimeout(0);
      socket.shutdownOutput();
      value(type + " tunnel, end", socket.getInputStream()::read);
    }
    value(
        type + " tunnel refused", () -> visit(new Socket(proxy), named(ProxyServer.REFUSED_HOST)));
  }

  private static void byProperties(ProxyServer server, SocketAddress target) throws IOException {
    System.setProperty("socksProxyHost", server.address().getAddress().getHostAddress());
    System.setProperty("socksProxyPort", Integer.toString(server.address().getPort()));
    value("loopback is exempt", () -> visit(new Socket(), target));
    System.setProperty("socksNonProxyHosts", "");
    value("by properties", () -> visit(new Socket(), target));
    System.setProperty("socksProxyVersion", "4");
    value("version 4", () -> visit(new Socket(), target));
    System.clearProperty("socksProxyVersion");
  }

  private static String visit(Socket socket, SocketAddress target) throws IOException {
    try (socket) {
      socket.connect(target, 20_000);
      boolean namesTarget = socket.getPort() == ((InetSocketAddress) target).getPort();
      return socket
          + " "
          + namesTarget
          + " "
          + new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }

  private static SocketAddress named(String host) {
    return InetSocketAddress.createUnresolved(host, 80);
  }

  private static Proxy socks(SocketAddress address) {
    return new Proxy(Proxy.Type.SOCKS, address);
  }

  private static void select(Proxy... proxies) {
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            value("selector asked", () -> uri);
            return List.of(proxies);
          }

          @Override
          public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {
            value("selector told", () -> failure);
          }
        });
  }
}

package io.ringway.frameworks;

import java.net.InetSocketAddress;

/** An echo service and its client, written as a framework's users would write them. */
public interface Echo {
  /** Starts the server and returns its port. */
  int serve(InetSocketAddress address) throws Exception;

  /** Makes a client with a lasting connection of its own. */
  Client connect(InetSocketAddress server) throws Exception;

  interface Client {
    byte[] echo(byte[] request) throws Exception;
  }
}

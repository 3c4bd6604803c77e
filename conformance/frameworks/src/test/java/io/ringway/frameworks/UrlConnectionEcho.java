package io.ringway.frameworks;

import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URLConnection;

/** POST requests through HttpURLConnection, which is built on java.net.Socket. */
final class UrlConnectionEcho implements Echo {
  @Override
  public int serve(InetSocketAddress address) throws Exception {
    return new JdkHttpEcho().serve(address);
  }

  @Override
  public Client connect(InetSocketAddress server) {
    return request -> {
      URLConnection connection = JdkHttpEcho.uriOf(server).toURL().openConnection();
      connection.setDoOutput(true);
      try (OutputStream body = connection.getOutputStream()) {
        body.write(request);
      }
      try (InputStream reply = connection.getInputStream()) {
        return reply.readAllBytes();
      }
    };
  }
}

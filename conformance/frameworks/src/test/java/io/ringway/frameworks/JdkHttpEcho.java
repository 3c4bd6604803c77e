package io.ringway.frameworks;

import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.Executors;

/** POST requests from the JDK's HttpClient to its HttpServer, which changes mode for each one. */
final class JdkHttpEcho implements Echo {
  static URI uriOf(InetSocketAddress server) {
    return URI.create("http://" + server.getHostString() + ":" + server.getPort() + "/");
  }

  @Override
  public int serve(InetSocketAddress address) throws Exception {
    HttpServer server = HttpServer.create(address, 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    return server.getAddress().getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) {
    HttpClient client = HttpClient.newHttpClient();
    return body -> {
      HttpRequest request =
          HttpRequest.newBuilder(uriOf(server)).POST(BodyPublishers.ofByteArray(body)).build();
      return client.send(request, BodyHandlers.ofByteArray()).body();
    };
  }
}

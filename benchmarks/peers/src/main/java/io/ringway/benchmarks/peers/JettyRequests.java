package io.ringway.benchmarks.peers;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** GET requests from Jetty's client to Jetty's server, one at a time over a kept connection. */
public final class JettyRequests implements Workload {
  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws Exception {
    byte[] body = new byte[shape.size()];
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(
        new Handler.Abstract.NonBlocking() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            response.write(true, ByteBuffer.wrap(body), callback);
            return true;
          }
        });
    server.start();
    return server.getURI().toString();
  }

  @Override
  public Client connect(Shape shape, Path scratch, String address) throws Exception {
    URI uri = URI.create(address);
    HttpClient client = new HttpClient();
    client.setMaxConnectionsPerDestination(1);
    client.start();
    return load ->
        Meter.roundTrips(
            load,
            shape.size(),
            () -> {
              ContentResponse response = client.GET(uri);
              if (response.getContent().length != shape.size()) {
                throw new IOException("unexpected reply: " + response);
              }
            });
  }
}

package io.ringway.frameworks;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** POST requests from Jetty's client to Jetty's server. */
final class JettyEcho implements Echo {
  @Override
  public int serve(InetSocketAddress address) throws Exception {
    Server server = new Server(address);
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback done)
              throws Exception {
            byte[] body = Content.Source.asInputStream(request).readAllBytes();
            response.write(true, ByteBuffer.wrap(body), done);
            return true;
          }
        });
    server.start();
    return server.getURI().getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) throws Exception {
    HttpClient client = new HttpClient();
    client.start();
    return request ->
        client
            .POST(JdkHttpEcho.uriOf(server))
            .body(new BytesRequestContent(request))
            .send()
            .getContent();
  }
}

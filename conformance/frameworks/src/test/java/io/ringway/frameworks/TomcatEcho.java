package io.ringway.frameworks;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.Globals;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http11.Http11Nio2Protocol;

/** POST requests from the JDK's HttpClient to a servlet on Tomcat's default connector. */
class TomcatEcho implements Echo {
  /** The same on the NIO2 connector, which is built on asynchronous channels. */
  static final class Nio2 extends TomcatEcho {
    @Override
    Connector connector() {
      return new Connector(new Http11Nio2Protocol());
    }
  }

  Connector connector() {
    return new Connector();
  }

  @Override
  public int serve(InetSocketAddress address) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    Connector connector = connector();
    tomcat.setConnector(connector);
    connector.setPort(address.getPort());
    connector.setProperty("address", address.getHostString());
    connector.setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "echo", new EchoServlet()).addMapping("/");
    tomcat.start();
    return connector.getLocalPort();
  }

  @Override
  public Client connect(InetSocketAddress server) {
    return new JdkHttpEcho().connect(server);
  }

  private static final class EchoServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    /** Such replies leave from a file, as Tomcat's large static files do. */
    private static final int SENDFILE_BYTES = 1 << 20;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      byte[] body = request.getInputStream().readAllBytes();
      response.setContentLength(body.length);
      if (body.length < SENDFILE_BYTES) {
        response.getOutputStream().write(body);
        return;
      }
      Path file = Files.write(Path.of("reply-to-" + request.getRemotePort()), body);
      request.setAttribute(Globals.SENDFILE_FILENAME_ATTR, file.toRealPath().toString());
      request.setAttribute(Globals.SENDFILE_FILE_START_ATTR, 0L);
      request.setAttribute(Globals.SENDFILE_FILE_END_ATTR, (long) body.length);
    }
  }
}

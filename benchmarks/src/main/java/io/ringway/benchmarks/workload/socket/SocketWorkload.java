package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;

/** A workload whose server is the ordinary {@link Server}. */
public abstract class SocketWorkload implements Workload {
  public abstract Client connect(Shape shape, Endpoint server) throws IOException;

  @Override
  public final Client connect(Shape shape, Path scratch, String port) throws IOException {
    return connect(shape, Endpoint.local(shape.protocol(), scratch, Integer.parseInt(port)));
  }

  @Override
  public final String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    Server server = bind(Endpoint.local(shape.protocol(), scratch, 0), shape, gate);
    Background.start("server", server::serve);
    return Integer.toString(server.endpoint().port());
  }

  Server bind(Endpoint endpoint, Shape shape, Gate gate) throws IOException {
    return Server.bind(endpoint, shape.waiting(), gate);
  }
}

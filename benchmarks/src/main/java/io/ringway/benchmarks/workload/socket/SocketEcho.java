package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;

/** Round trips over one connection, through the streams of a java.net.Socket at each end. */
public final class SocketEcho implements Workload {
  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Background.start("server", () -> echo(listener.accept(), new byte[shape.size()]));
    return Integer.toString(listener.getLocalPort());
  }

  @Override
  public Client connect(Shape shape, Path scratch, String port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    socket.setTcpNoDelay(true);
    InputStream in = socket.getInputStream();
    OutputStream out = socket.getOutputStream();
    byte[] message = new byte[shape.size()];
    Meter.Step roundTrip =
        () -> {
          out.write(message);
          if (in.readNBytes(message, 0, message.length) < message.length) {
            throw new EOFException("the server closed the connection");
          }
        };
    return load -> Meter.roundTrips(load, 2L * shape.size(), roundTrip);
  }

  private static void echo(Socket socket, byte[] buffer) throws IOException {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = socket.getInputStream();
      OutputStream out = socket.getOutputStream();
      for (int read; (read = in.read(buffer)) >= 0; ) {
        out.write(buffer, 0, read);
      }
    }
  }
}

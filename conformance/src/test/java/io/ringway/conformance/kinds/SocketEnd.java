package io.ringway.conformance.kinds;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;

/** A socket of {@code java.net}, or one that is built on it. */
public record SocketEnd(Socket socket) implements Endpoint {
  static Listener<SocketEnd> listen(ServerSocket server) throws IOException {
    return listen(server, Listener.ANY_PORT);
  }

  static Listener<SocketEnd> listen(ServerSocket server, SocketAddress address) throws IOException {
    server.bind(address);
    return new Listener<>(
        server.getLocalSocketAddress(), () -> new SocketEnd(server.accept()), server);
  }

  static SocketEnd connect(Socket socket, SocketAddress address) throws IOException {
    socket.connect(address);
    return new SocketEnd(socket);
  }

  @Override
  public SocketAddress local() {
    return socket.getLocalSocketAddress();
  }

  @Override
  public SocketAddress remote() {
    return socket.getRemoteSocketAddress();
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // Every caller allocates a whole heap buffer.
  public int read(ByteBuffer into) throws IOException {
    int count = socket.getInputStream().read(into.array(), into.position(), into.remaining());
    into.position(into.position() + Math.max(0, count));
    return count;
  }

  @Override
  public void shutdownOutput() throws IOException {
    socket.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

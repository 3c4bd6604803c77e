package io.ringway.conformance.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;

/**
 * A SOCKS 4, SOCKS 5 and HTTP proxy that forwards nothing: it plays the target, and says what was
 * asked.
 */
final class ProxyServer implements Closeable {
  static final String REFUSED_HOST = "refused.invalid";
  static final String SILENT_HOST = "silent.invalid";
  static final String ECHO_HOST = "echo.invalid";

  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final boolean wantsPassword;

  ProxyServer(boolean wantsPassword) throws IOException {
    this.wantsPassword = wantsPassword;
    listener.bind(new InetSocketAddress(Transcript.LOOPBACK, 0));
    new Thread(this::serve).start();
  }

  InetSocketAddress address() throws IOException {
    return (InetSocketAddress) listener.getLocalAddress();
  }

  private void serve() {
    while (listener.isOpen()) {
      try (Socket client = listener.accept().socket()) {
        var input = new DataInputStream(client.getInputStream());
        OutputStream output = client.getOutputStream();
        String request =
            switch (input.read()) {
              case 4 -> version4(input, output);
              case 'C' -> http(input, output);
              default -> version5(input, output);
            };
        if (request.contains(ECHO_HOST)) {
          input.transferTo(output);
        } else {
          output.write(request.getBytes(US_ASCII));
        }
      } catch (IOException ignored) {
        // The client gave up, or the server was closed.
      }
    }
  }

  private static String http(DataInputStream input, OutputStream output) throws IOException {
    StringBuilder head = new StringBuilder("C");
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) input.readUnsignedByte());
    }
    String request = head.substring(0, head.indexOf("\r\n"));
    String status = request.contains(REFUSED_HOST) ? "403 Forbidden" : "200 OK";
    output.write(("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\n\r\n").getBytes(US_ASCII));
    return request;
  }

  private static String version4(DataInputStream input, OutputStream output) throws IOException {
    input.skipNBytes(1);
    int port = input.readUnsignedShort();
    InetAddress host = InetAddress.getByAddress(input.readNBytes(4));
    while (input.readByte() != 0) {
      // The user's name.
    }
    output.write(new byte[] {0, 90, 0, 0, 0, 0, 0, 0});
    return "version 4 to " + host + ":" + port;
  }

  private String version5(DataInputStream input, OutputStream output) throws IOException {
    counted(input);
    output.write(new byte[] {5, (byte) (wantsPassword ? 2 : 0)});
    String login = "";
    if (wantsPassword) {
      input.skipNBytes(1);
      login = " as " + counted(input) + "/" + counted(input);
      output.write(new byte[] {1, 0});
    }
    input.skipNBytes(3);
    Object host =
        input.read() == 3 ? counted(input) : InetAddress.getByAddress(input.readNBytes(4));
    int port = input.readUnsignedShort();
    if (host.equals(SILENT_HOST)) {
      input.readAllBytes();
    }
    output.write(
        new byte[] {5, (byte) (host.equals(REFUSED_HOST) ? 5 : 0), 0, 1, 0, 0, 0, 0, 0, 0});
    return "version 5 to " + host + ":" + port + login;
  }

  private static String counted(DataInputStream input) throws IOException {
    return new String(input.readNBytes(input.readUnsignedByte()), US_ASCII);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}

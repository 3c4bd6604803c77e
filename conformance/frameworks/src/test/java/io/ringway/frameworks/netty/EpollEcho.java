package io.ringway.frameworks.netty;

import io.netty.channel.DefaultFileRegion;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Frames on Netty's epoll transport, named outright, so that nothing can fall back to NIO. */
abstract class EpollEcho extends NettyEcho {
  @SuppressWarnings("deprecation") // Netty 4.1 has no other group.
  EpollEcho(int loops) {
    super(
        new io.netty.channel.epoll.EpollEventLoopGroup(loops),
        EpollServerSocketChannel.class,
        EpollSocketChannel.class);
  }

  static final class Tls extends EpollEcho {
    Tls() {
      super(2);
    }

    @Override
    boolean tls() {
      return true;
    }
  }

  /** Each body is a FileRegion, which Netty gives to sendfile, between lengths that it writes. */
  static final class FromFiles extends EpollEcho {
    /** A region that starts at zero would hide a lost position. */
    private static final int POSITION = 13;

    FromFiles() {
      super(2);
    }

    @Override
    Object body(byte[] frame) throws IOException {
      Path path = Files.createTempFile("frame", null);
      FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
      Files.delete(path);
      file.position(POSITION);
      for (ByteBuffer bytes = ByteBuffer.wrap(frame); bytes.hasRemaining(); ) {
        file.write(bytes);
      }
      return new DefaultFileRegion(file, POSITION, frame.length);
    }
  }

  /** Each frame is echoed over a Unix-domain socket and then over TCP, all on one event loop. */
  static final class BesideUnixDomain extends EpollEcho {
    BesideUnixDomain() {
      super(1);
    }

    @Override
    public int serve(InetSocketAddress address) throws InterruptedException {
      int port = super.serve(address);
      listen(EpollServerDomainSocketChannel.class, besidePort(port));
      return port;
    }

    @Override
    public Client connect(InetSocketAddress server) throws InterruptedException {
      Client unix = open(EpollDomainSocketChannel.class, besidePort(server.getPort()));
      Client tcp = super.connect(server);
      return request -> tcp.echo(unix.echo(request));
    }

    /** An abstract name, which the client can work out and which leaves no file. */
    private static DomainSocketAddress besidePort(int port) {
      return new DomainSocketAddress("\0echo-beside-port-" + port);
    }
  }
}

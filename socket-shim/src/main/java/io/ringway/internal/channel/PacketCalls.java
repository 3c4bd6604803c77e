package io.ringway.internal.channel;

import static io.ringway.internal.channel.DatagramSocketAdaptor.translate;

import io.ringway.internal.jdk.VirtualThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.util.Objects;

/** An adaptor's send and receive, with the monitors and the exceptions of the running JDK. */
final class PacketCalls {
  private static final int RELEASE = Runtime.version().feature();
  private static final boolean RECEIVE_HOLDS_PACKET = RELEASE >= 24;
  private static final boolean SEND_CHECKS_PACKET_FIRST = RELEASE < 21;

  private final RingwayDatagramChannel channel;
  private final DatagramSocket inner;

  PacketCalls(RingwayDatagramChannel channel, DatagramSocket inner) {
    this.channel = channel;
    this.inner = inner;
  }

  void send(DatagramPacket packet) throws IOException {
    if (VirtualThreads.pinsCarrier()) {
      sendUnlocked(packet);
    } else {
      synchronized (packet) {
        sendUnlocked(packet);
      }
    }
  }

  private void sendUnlocked(DatagramPacket packet) throws IOException {
    try {
      SocketAddress target;
      if (SEND_CHECKS_PACKET_FIRST) {
        target = targetOf(packet);
        requireOpenAndBlocking();
      } else {
        requireOpenAndBlocking();
        target = targetOf(packet);
      }
      channel.send(
          ByteBuffer.wrap(packet.getData(), packet.getOffset(), packet.getLength()), target);
    } catch (AlreadyConnectedException e) {
      throw new IllegalArgumentException("Connected and packet address differ", e);
    } catch (ClosedChannelException e) {
      throw translate(e);
    }
  }

  private void requireOpenAndBlocking() throws ClosedChannelException {
    if (!channel.isOpen()) {
      throw new ClosedChannelException();
    }
    if (!channel.isBlocking()) {
      throw new IllegalBlockingModeException();
    }
  }

  private SocketAddress targetOf(DatagramPacket packet) {
    if (packet.getAddress() == null) {
      SocketAddress peer = inner.getRemoteSocketAddress();
      if (peer == null) {
        throw new IllegalArgumentException("Address not set");
      }
      packet.setSocketAddress(peer);
    }
    return packet.getSocketAddress();
  }

  void receive(DatagramPacket packet) throws IOException {
    try {
      if (RECEIVE_HOLDS_PACKET) {
        synchronized (packet) {
          channel.receive(packet);
        }
      } else {
        channel.receive(Objects.requireNonNull(packet));
      }
    } catch (ClosedByInterruptException | SocketTimeoutException e) {
      throw e;
    } catch (InterruptedIOException ofVirtualThread) {
      channel.close();
      throw new SocketException("Closed by interrupt");
    } catch (ClosedChannelException e) {
      throw translate(e);
    }
  }
}

package io.ringway.internal.channel;

import io.ringway.internal.spi.DatagramBinding.Membership;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.channels.MembershipKey;
import java.nio.channels.MulticastChannel;
import org.jspecify.annotations.Nullable;

/** A multicast membership that names Ringway's channel rather than the one inside it. */
final class RingwayMembershipKey extends MembershipKey {
  private final RingwayDatagramChannel channel;
  private final MembershipKey inner;

  RingwayMembershipKey(RingwayDatagramChannel channel, MembershipKey inner) {
    this.channel = channel;
    this.inner = inner;
  }

  @Override
  public MulticastChannel channel() {
    return channel;
  }

  @Override
  public MembershipKey block(InetAddress source) throws IOException {
    inner.block(source);
    channel.datagrams().joined(new Membership(group(), networkInterface(), source, true));
    return this;
  }

  @Override
  public MembershipKey unblock(InetAddress source) {
    inner.unblock(source);
    channel.datagrams().left(new Membership(group(), networkInterface(), source, true));
    return this;
  }

  @Override
  public boolean isValid() {
    return inner.isValid();
  }

  @Override
  public void drop() {
    if (inner.isValid()) {
      inner.drop();
      channel.datagrams().left(new Membership(group(), networkInterface(), sourceAddress(), false));
    }
  }

  @Override
  public InetAddress group() {
    return inner.group();
  }

  @Override
  public NetworkInterface networkInterface() {
    return inner.networkInterface();
  }

  @Override
  public @Nullable InetAddress sourceAddress() {
    return inner.sourceAddress();
  }

  @Override
  public String toString() {
    return inner.toString();
  }
}

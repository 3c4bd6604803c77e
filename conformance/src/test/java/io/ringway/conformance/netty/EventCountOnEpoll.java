package io.ringway.conformance.netty;

import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.testsuite.transport.AbstractIoHandlerEventCountTest;

/** Netty's tests of the number of events that one turn of a loop reports. */
class EventCountOnEpoll extends AbstractIoHandlerEventCountTest {
  @Override
  protected IoHandlerFactory newIoHandlerFactory() {
    return EpollIoHandler.newFactory();
  }
}

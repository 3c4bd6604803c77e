/**
 * Diverts the calls that the JDK's sockets and Netty's epoll transport make on a descriptor. {@code
 * Diverter} changes their classes as they load. Each class of hooks lists the calls that it takes.
 */
@NullMarked
package io.ringway.internal.divert;

import org.jspecify.annotations.NullMarked;

/** Netty over rings: its NIO and epoll transports, and its event loops under BlockHound. */
package io.ringway.frameworks.netty;

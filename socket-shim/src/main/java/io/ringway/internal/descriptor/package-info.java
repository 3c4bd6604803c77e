/**
 * Carries sockets that never reach a provider, and knows them by their descriptors. {@code
 * Descriptors} is the table, {@code CarriedSocket} one connection in it, and {@code EpollSet} adds
 * the readiness of links to a program's own epoll.
 */
@NullMarked
package io.ringway.internal.descriptor;

import org.jspecify.annotations.NullMarked;

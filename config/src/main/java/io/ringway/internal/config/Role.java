package io.ringway.internal.config;

/** Which end of a connection a socket is: the one that connected, or the one that accepted. */
public enum Role {
  CLIENT,
  SERVER
}

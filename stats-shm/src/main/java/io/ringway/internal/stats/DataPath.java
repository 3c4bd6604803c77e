package io.ringway.internal.stats;

/** The way that a socket's bytes travel. */
public enum DataPath {
  KERNEL,
  SHM,
  XDP,
  UCX
}

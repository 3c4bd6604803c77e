package io.ringway.internal.spi;

import java.nio.ByteBuffer;

/** The usual read. */
public interface QuickReader extends QuickLane {
  /** Nothing was read, and {@link Receiver#read} must say why. */
  int DECLINED = Integer.MIN_VALUE;

  /** Returns the bytes read, 0 if none wait, or {@link #DECLINED}. */
  int tryRead(ByteBuffer target);

  /** As {@link LinkControl#isReady} for a read. Any thread may ask. */
  boolean isReadable();

  /** As {@link LinkControl#hasSenderLeft}. */
  boolean hasSenderLeft();
}

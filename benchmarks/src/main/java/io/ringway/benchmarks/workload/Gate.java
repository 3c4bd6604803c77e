package io.ringway.benchmarks.workload;

/** Lets a spinning server sleep while other contenders are measured. It starts open. */
public final class Gate {
  private volatile boolean open = true;

  public boolean isOpen() {
    return open;
  }

  synchronized void setOpen(boolean open) {
    this.open = open;
    notifyAll();
  }

  /** One turn of a spin loop that found nothing to do. */
  public void idle() {
    if (open) {
      Thread.onSpinWait();
    } else {
      awaitOpen();
    }
  }

  private synchronized void awaitOpen() {
    try {
      while (!open) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import io.ringway.internal.spi.Connection;
import java.io.IOException;

/**
 * Which end of a handshake has yet to show that it holds its socket. Anyone in the network
 * namespace can answer at a connection's name, so a process in another pid namespace must.
 */
final class Doubts {
  private boolean arisen;
  private boolean awaitsProof;
  private boolean awaitsSatisfaction;

  Doubts(boolean ofPeer) {
    arisen = ofPeer;
    awaitsProof = ofPeer;
  }

  boolean haveArisen() {
    return arisen;
  }

  boolean awaitsProof() {
    return awaitsProof;
  }

  /** The peer needs the control socket open while it checks our proof. */
  boolean awaitsSatisfaction() {
    return awaitsSatisfaction;
  }

  boolean areSettled() {
    return !awaitsProof && !awaitsSatisfaction;
  }

  /** Returns the proof's descriptor. */
  int prove(Linux linux, Connection connection, ControlSocket over) throws IOException {
    arisen = true;
    awaitsSatisfaction = true;
    int[] socket = {-1};
    connection.testDescriptor(fd -> (socket[0] = fd) >= 0);
    int proof = linux.proveHolding(socket[0], over);
    if (!connection.testDescriptor(linux::isConnected)) {
      linux.close(proof); // The number may have been another socket's already.
      throw new RefusedException(Refusal.FAILED);
    }
    return proof;
  }

  void onSatisfied() {
    awaitsSatisfaction = false;
  }

  void check(Linux linux, Connection connection, ControlSocket over, int proof)
      throws RefusedException {
    if (!linux.isProofOf(proof, over, connection.remoteAddress(), connection.localAddress())) {
      throw new RefusedException(Refusal.UNPROVEN);
    }
    awaitsProof = false;
  }
}

package io.ringway.internal.device.shm.session;

import io.ringway.internal.os.ErrnoException;
import io.ringway.internal.os.MappingBudget;
import io.ringway.internal.stats.Reason;
import java.io.IOException;

/** Why one end gave up a handshake, with the reason that each end then records. */
public enum Refusal {
  FAILED(1, Reason.HANDSHAKE_FAILED, Reason.HANDSHAKE_FAILED),
  UNTRUSTED(2, Reason.UNTRUSTED_UID, Reason.UNTRUSTED_UID),
  VERSION(3, Reason.PROTOCOL_VERSION, Reason.PROTOCOL_VERSION),
  MEMORY(4, Reason.MEMORY_LIMIT, Reason.PEER_MEMORY_LIMIT),
  DESCRIPTORS(5, Reason.NO_DESCRIPTORS, Reason.NO_DESCRIPTORS),
  BUSY(6, Reason.TOO_MANY_HANDSHAKES, Reason.TOO_MANY_HANDSHAKES),
  DECLINED(7, Reason.PLAIN_PEER, Reason.PLAIN_PEER),
  MAPPINGS(8, Reason.NO_MAPPINGS, Reason.NO_MAPPINGS),
  UNPROVEN(9, Reason.UNPROVEN_PEER, Reason.UNPROVEN_PEER),
  /** A client holds the connection, but is not asking for a link now. */
  NOT_YET(10, Reason.PLAIN_PEER, Reason.PLAIN_PEER),
  /** For datagrams alone. A stream gets its link, and is held on the kernel through that. */
  SWITCHED_OFF(11, Reason.ACCELERATION_OFF, Reason.PEER_ACCELERATION_OFF);

  final int code;
  public final Reason here;
  public final Reason atPeer;

  Refusal(int code, Reason here, Reason atPeer) {
    this.code = code;
    this.here = here;
    this.atPeer = atPeer;
  }

  static Refusal ofCode(int code) {
    for (Refusal refusal : values()) {
      if (refusal.code == code) {
        return refusal;
      }
    }
    return FAILED;
  }

  public static Refusal causedBy(IOException failure) {
    if (failure instanceof RefusedException refused) {
      return refused.refusal;
    }
    if (failure instanceof MappingBudget.ExhaustedException) {
      return MAPPINGS;
    }
    return ErrnoException.isOutOfDescriptors(failure) ? DESCRIPTORS : FAILED;
  }
}

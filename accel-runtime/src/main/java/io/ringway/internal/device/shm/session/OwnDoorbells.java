package io.ringway.internal.device.shm.session;

import io.ringway.internal.device.shm.doorbell.DoorbellHost;
import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.RemoveBell;
import io.ringway.internal.os.Linux;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The doorbells of this process's selectors towards one peer, and what that peer has been told.
 *
 * <p>Selectors may come and go while the peer is paused, and a message for each would pile up with
 * its descriptor. So only a few are ever unread. The rest wait here, where a selector that closes
 * takes its own back. Meanwhile the peer rings them through the service thread's doorbell.
 */
final class OwnDoorbells {
  private static final int MAX_UNREAD = 8;

  private final Linux linux;
  private final DescriptorBudget descriptors;
  private final ReadyQueues ownQueues;
  private final ReadyQueues peersQueues;

  // Guarded by this.
  private final BitSet indexes = new BitSet();
  private final BitSet paidFor = new BitSet();
  private final Map<Integer, Integer> untoldEventFds = new LinkedHashMap<>();
  private final Set<Integer> told = new HashSet<>();
  private final List<Integer> retired = new ArrayList<>();
  private int generation = 1;
  private int everTold;

  OwnDoorbells(
      Linux linux, DescriptorBudget descriptors, ReadyQueues ownQueues, ReadyQueues peersQueues) {
    this.ownQueues = ownQueues;
    this.descriptors = descriptors;
    this.linux = linux;
    this.peersQueues = peersQueues;
    indexes.set(ReadyQueues.indexOf(ReadyQueues.SERVICE_DOORBELL));
  }

  synchronized int takeId() {
    int index = indexes.nextClearBit(0);
    if (index == ReadyQueues.DOORBELLS) {
      return DoorbellHost.NO_DOORBELL;
    }
    indexes.set(index);
    ownQueues.setQueuesInUse(indexes.length());
    generation = generation % (Integer.MAX_VALUE / ReadyQueues.DOORBELLS) + 1;
    return generation * ReadyQueues.DOORBELLS + index;
  }

  synchronized boolean affordEventFd(int doorbellId) {
    boolean paid = descriptors.tryTakeForDoorbell();
    paidFor.set(ReadyQueues.indexOf(doorbellId), paid);
    return paid;
  }

  /** Takes over the descriptor. */
  synchronized void add(int doorbellId, int eventFd) {
    descriptors.count(1);
    untoldEventFds.put(doorbellId, eventFd);
  }

  synchronized void returnId(int doorbellId) {
    Integer eventFd = untoldEventFds.remove(doorbellId);
    if (eventFd != null) {
      linux.close(eventFd);
      descriptors.release(1);
    }
    if (told.remove(doorbellId)) {
      retired.add(doorbellId);
    }
    int index = ReadyQueues.indexOf(doorbellId);
    if (paidFor.get(index)) {
      paidFor.clear(index);
      descriptors.release(1);
    }
    indexes.clear(index);
    ownQueues.setQueuesInUse(indexes.length());
  }

  /** Service thread. Sends what has changed, as far as the peer keeps up. */
  void tell(ControlChannel channel) {
    // Sent outside the monitor, for which a selecting thread may be waiting.
    for (Runnable send : takeNews(channel)) {
      send.run();
    }
  }

  private synchronized List<Runnable> takeNews(ControlChannel channel) {
    if (retired.isEmpty() && untoldEventFds.isEmpty()) {
      return List.of();
    }
    List<Runnable> news = new ArrayList<>();
    for (int doorbellId : retired) {
      news.add(() -> channel.send(new RemoveBell(doorbellId)));
    }
    retired.clear();
    Iterator<Map.Entry<Integer, Integer>> untold = untoldEventFds.entrySet().iterator();
    while (untold.hasNext() && hasPeerKeptUp()) {
      Map.Entry<Integer, Integer> next = untold.next();
      int doorbellId = next.getKey();
      int eventFd = next.getValue();
      news.add(() -> channel.send(new AddBell(doorbellId), eventFd));
      untold.remove();
      descriptors.release(1);
      told.add(doorbellId);
      everTold++;
    }
    return news;
  }

  private boolean hasPeerKeptUp() {
    return Integer.compareUnsigned(everTold - peersQueues.doorbellsHeard(), MAX_UNREAD) < 0;
  }
}

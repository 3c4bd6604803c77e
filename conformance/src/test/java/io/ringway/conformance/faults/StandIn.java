package io.ringway.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * A peer that speaks the control protocol by hand, so that it can stop after any step. Its input
 * names one step a line. It borrows only the system calls from ringway.jar, by reflection because
 * that jar is not on the compiler's class path.
 */
public final class StandIn {
  static final String NAME = "stand-in";
  static final int KERNEL_BYTES = 5000;
  static final String ANSWERED = "answered";
  static final String UNANSWERED = "unanswered";

  private static final int HELLO = 0x52574159;
  private static final int OPEN_SESSION = 2;
  private static final int OFFER = 4;
  private static final int ACCEPT = 5;
  private static final int ADD_BELL = 7;
  private static final int PROOF = 10;
  private static final int RELAY_TOKEN = 1024;
  private static final int VERSION = 5;
  private static final int LANE_BYTES = Arenas.PAGE_BYTES / 2;
  private static final int QUEUE_MEETS = 24;
  private static final int QUEUE_TAIL = 256;
  private static final int QUEUE_CELLS = 384;
  private static final int SWITCHES = 44;
  private static final int INVITED = 128;
  private static final int HELLO_TICKET = 24;
  private static final int HELLO_SHAPE = 36;
  private static final int OFFER_SLOT = 12;
  private static final int SHAPE_BYTES = 20;
  private static final int KEY_END_BYTES = 19;
  private static final long TICKET = 7;
  private static final long GENERATION = -9;

  private final Object linux = Class.forName(os("Linux")).getMethod("load").invoke(null);
  private final List<Integer> receivedFds = new ArrayList<>();
  private Tape tape;
  private Object listener;
  private Object control;
  private boolean leads;
  private ByteBuffer peersHello;
  private ByteBuffer arena;
  private int slot;

  private StandIn() throws Exception {}

  public static void main(String[] arguments) throws Exception {
    StandIn standIn = new StandIn();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(standIn.take(line.split(" ")));
    }
  }

  /** Connects a stand-in to the actor, and sends {@link #KERNEL_BYTES}. Returns its port. */
  static int dial(Child standIn, Actor actor) throws Exception {
    standIn.ask("dial " + actor.port());
    return (int) actor.number("accept", NAME);
  }

  static Jvm jvm() {
    return Actor.brief(Jdk.first()).ringwayOnClassPath();
  }

  /** Takes the steps, which are separated by commas. */
  static void walk(Child standIn, String steps) throws Exception {
    for (String step : steps.split(", ", -1)) {
      standIn.ask(step);
    }
  }

  private String take(String[] words) throws Exception {
    switch (words[0]) {
      case "dial" -> dial(Integer.parseInt(words[1]), 0);
      case "redial" -> {
        Socket old = tape.channel.socket();
        old.setSoLinger(true, 0);
        old.close();
        dial(old.getPort(), old.getLocalPort());
      }
      case "bind" -> listener = call(linux, "Linux", "listen", name());
      case "meet" -> Await.until("the peer is met", () -> (control = meet()) != null);
      case "lead", "follow" -> {
        leads = words[0].equals("lead");
        peersHello = receive(HELLO);
        send(hello(VERSION).put(shape()));
      }
      case "greet" -> send(hello(Integer.parseInt(words[1])));
      case "session" -> openSession(words.length > 1 ? Long.parseLong(words[1]) : arenaBytes());
      case "bell" -> {
        if (!leads) {
          receive(OPEN_SESSION);
          map(receivedFds.get(0));
        }
        send(message(ADD_BELL).putInt(RELAY_TOKEN), (int) call(linux, "Linux", "createEventFd"));
      }
      case "offer" -> offer(words.length > 1 ? Integer.parseInt(words[1]) : 0);
      case "forge" -> send(message(PROOF), (int) call(linux, "Linux", "createEventFd"));
      case "misaccept" -> send(message(ACCEPT).putLong(TICKET).putInt(slot).putLong(1));
      case "accepted" -> receive(ACCEPT);
      case "offered" -> slot = receive(OFFER).getInt(OFFER_SLOT);
      case "accept" -> send(message(ACCEPT).putLong(TICKET).putInt(slot));
      case "invite" -> arena.putInt(laneReadBy(leads) + INVITED, 1);
      case "switch" -> {
        int lane = laneReadBy(!leads);
        arena.putLong(lane, Long.parseLong(words[1])).putInt(lane + SWITCHES, 1);
      }
      case "post" -> post(Integer.parseInt(words[1]));
      case "answer" -> {
        return arena.getLong(offerEntry()) == GENERATION ? UNANSWERED : ANSWERED;
      }
      case "ring" -> ringRelay();
      case "say" -> send(ByteBuffer.allocate(64).put(HexFormat.of().parseHex(words[1])));
      case "hear" -> receive(-1);
      default -> throw new IllegalArgumentException(words[0]);
    }
    return receivedFds.size() + " descriptors";
  }

  private void dial(int port, int fromPort) throws Exception {
    SocketChannel channel = SocketChannel.open().bind(Puppet.loopback(fromPort));
    channel.connect(Puppet.loopback(port));
    tape = new Tape(channel, NAME);
    tape.write(KERNEL_BYTES);
  }

  private Object meet() throws Exception {
    return listener != null
        ? call(listener, "ControlListener", "accept")
        : call(linux, "Linux", "connect", name());
  }

  /** The process with the lower id leads. */
  private ByteBuffer hello(int version) {
    long id = leads ? Long.MIN_VALUE : Long.MAX_VALUE;
    ByteBuffer hello = message(HELLO).putInt(version).putLong(id);
    hello.putLong(ProcessHandle.current().pid()).putLong(TICKET);
    return hello.putInt(ownEnd().compareTo(peersEnd()) < 0 ? 1 : 0);
  }

  private void openSession(long bytes) throws Exception {
    int fd = (int) call(linux, "Linux", "createSealedMemory", Arenas.NAME, bytes);
    if (bytes == arenaBytes()) {
      map(fd);
      arena.putInt(QUEUE_MEETS, 1);
    }
    send(message(OPEN_SESSION).put(shape()), fd);
  }

  private void offer(int offered) throws Exception {
    slot = offered;
    send(message(OFFER).putLong(peersHello.getLong(HELLO_TICKET)).putInt(slot).put(shape()));
  }

  /** As the leader, offers a slot for the connection in the arena, and never withdraws it. */
  private void post(int offered) {
    Socket socket = tape.channel.socket();
    byte[] address = socket.getInetAddress().getAddress();
    ByteBuffer key = ByteBuffer.allocate(2 * KEY_END_BYTES);
    key.putChar((char) socket.getLocalPort()).put((byte) address.length).put(address);
    key.position(KEY_END_BYTES);
    key.putChar((char) socket.getPort()).put((byte) address.length).put(address);
    int entry = offerEntry();
    arena.putInt(entry + 8, offered).put(entry + 12, key.array()).putLong(entry, GENERATION);
  }

  private int offerEntry() {
    return Arenas.OFFER_TABLES + tape.channel.socket().getLocalPort() / 2 % 512 * 64;
  }

  private int laneReadBy(boolean leader) {
    return Arenas.BASE_BYTES + slot * Arenas.PAGE_BYTES + (leader ? 0 : LANE_BYTES);
  }

  /** Both lanes have the peer's shape. */
  private ByteBuffer shape() {
    return peersHello.slice(HELLO_SHAPE, SHAPE_BYTES);
  }

  private long arenaBytes() {
    return Arenas.BASE_BYTES + Arenas.SLOTS * (Arenas.PAGE_BYTES + 2L * extentBytes());
  }

  private int extentBytes() {
    ByteBuffer shape = shape();
    int bufferBytes = shape.getInt() * shape.getInt();
    int rqDepth = shape.getInt();
    int queuesEnd = align(256 + 4 * rqDepth, 128) + 64 * shape.getInt();
    int ringBytes = align(align(queuesEnd, 4096) + rqDepth * bufferBytes, 4096);
    return align(ringBytes + shape.getInt(), 64 * 1024);
  }

  private static int align(int offset, int unit) {
    return (offset + unit - 1) / unit * unit;
  }

  private String name() {
    return "ringway/1/" + String.join("-", Stream.of(ownEnd(), peersEnd()).sorted().toList());
  }

  private String ownEnd() {
    return "7f000001:" + tape.channel.socket().getLocalPort();
  }

  private String peersEnd() {
    return "7f000001:" + tape.channel.socket().getPort();
  }

  /** Maps the base, and the pages of the first segment. */
  private void map(int fd) throws Exception {
    int bytes = Arenas.BASE_BYTES + Arenas.FIRST_SEGMENT_SLOTS * Arenas.PAGE_BYTES;
    Object mapping = call(linux, "Linux", "mapStart", fd, bytes, arenaBytes());
    arena = (ByteBuffer) call(mapping, "Mapping", "buffer");
  }

  /** As the leader, makes the follower look at the link. */
  private void ringRelay() throws Exception {
    int queue = Arenas.READY_QUEUES_BYTES;
    long position = arena.getLong(queue + QUEUE_TAIL);
    arena.putLong(queue + QUEUE_CELLS + (int) position * Long.BYTES, (position + 1) << 16 | slot);
    arena.putLong(queue + QUEUE_TAIL, position + 1);
    call(linux, "Linux", "signalEventFd", receivedFds.get(0));
  }

  private static ByteBuffer message(int type) {
    return ByteBuffer.allocate(64).putInt(type);
  }

  private void send(ByteBuffer message, int... fds) throws Exception {
    call(control, "ControlSocket", "send", message.clear(), fds);
  }

  /** Skips to a message of this type, or to the socket's end. */
  private ByteBuffer receive(int type) throws Exception {
    ByteBuffer message = ByteBuffer.allocate(64);
    IntConsumer keep = receivedFds::add;
    Await.until(
        "message " + type + " comes",
        () -> {
          int count = (int) call(control, "ControlSocket", "receive", message.clear(), keep);
          return count < 0 ? type < 0 : count > 0 && message.getInt(0) == type;
        });
    return message.clear();
  }

  private static Object call(Object target, String type, String name, Object... arguments)
      throws Exception {
    for (Method method : Class.forName(os(type)).getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }

  private static String os(String type) {
    return "io.ringway.internal.os." + type;
  }
}

package io.ringway.conformance.differential;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.conformance.harness.Held;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SocketChannel;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** One call on the client's or the server's end. */
record Step(boolean onClient, Call call, int argument) implements Serializable {
  enum Call {
    WRITE,
    GATHER,
    READ,
    AVAILABLE,
    SHUTDOWN_OUTPUT,
    SHUTDOWN_INPUT,
    LINGER,
    CLOSE,
    REGISTER,
    CANCEL,
    SELECT,
    /** Sets the blocking mode. On Netty, which has none, it pauses reading. */
    BLOCK,
    /** Holds the connection on the kernel, or releases it. The JDK has no other path. */
    HOLD,
    /** See {@link Flood}. */
    FLOOD
  }

  /** More than a sequence writes. */
  static final int EVERYTHING = 200_000;

  /** A step, or a few that take an output to the other path and send something there. */
  static Arbitrary<List<Step>> phrases() {
    Arbitrary<Step> write = of(Call.WRITE, Arbitraries.integers().between(1, 2_500));
    return Arbitraries.frequencyOf(
        Tuple.of(20, any().map(List::of)),
        Tuple.of(2, write.map(step -> List.of(step, step.hold(1), step))),
        Tuple.of(2, write.map(step -> List.of(step.readAtPeer(), step.hold(0), step))),
        Tuple.of(2, write.map(Step::detour)),
        Tuple.of(1, write.map(step -> List.of(step.hold(1), step.hold(0), step))));
  }

  private List<Step> detour() {
    return List.of(hold(0), this, hold(1), this, readAtPeer(), hold(0), this);
  }

  private Step hold(int held) {
    return new Step(onClient, Call.HOLD, held);
  }

  private Step readAtPeer() {
    return new Step(!onClient, Call.READ, EVERYTHING);
  }

  boolean writes() {
    return call == Call.WRITE || call == Call.GATHER;
  }

  /** Only a flood fills a socket buffer, whose size is no part of the contract. */
  private static Arbitrary<Step> any() {
    Arbitrary<Integer> size = Arbitraries.integers().between(1, 2_500);
    Arbitrary<Integer> flag = Arbitraries.of(0, 1);
    Arbitrary<Integer> none = Arbitraries.just(0);
    return Arbitraries.frequencyOf(
        Tuple.of(6, of(Call.WRITE, size)),
        Tuple.of(2, of(Call.GATHER, size)),
        Tuple.of(8, of(Call.READ, size)),
        Tuple.of(3, of(Call.AVAILABLE, none)),
        Tuple.of(2, of(Call.SHUTDOWN_OUTPUT, none)),
        Tuple.of(1, of(Call.SHUTDOWN_INPUT, none)),
        Tuple.of(2, of(Call.LINGER, Arbitraries.of(0, 0, -1, 1))),
        Tuple.of(2, of(Call.CLOSE, none)),
        Tuple.of(3, of(Call.REGISTER, Arbitraries.of(OP_READ, OP_READ | OP_WRITE, OP_WRITE, 0))),
        Tuple.of(1, of(Call.CANCEL, none)),
        Tuple.of(5, of(Call.SELECT, flag)),
        Tuple.of(2, of(Call.BLOCK, flag)),
        Tuple.of(4, of(Call.HOLD, flag)),
        Tuple.of(1, of(Call.FLOOD, flag)));
  }

  static String describe(Exception failure) {
    return failure.getClass().getSimpleName() + ": " + failure.getMessage();
  }

  /** Makes the call, and words what came of it. */
  String applyTo(Held<End> client, Held<End> server) throws IOException {
    Held<End> own = onClient ? client : server;
    return call == Call.FLOOD
        ? this + " -> " + Flood.run(own, onClient ? server : client, argument == 1)
        : own.call(this::outcomeOn);
  }

  private String outcomeOn(End end) {
    try {
      return this + " -> " + callOn(end);
    } catch (IOException | IllegalStateException e) {
      return this + " -> " + describe(e);
    }
  }

  @Override
  public String toString() {
    return (onClient ? "client " : "server ") + call + " " + argument;
  }

  private static Arbitrary<Step> of(Call call, Arbitrary<Integer> arguments) {
    return Combinators.combine(Arbitraries.of(true, false), arguments)
        .as((onClient, argument) -> new Step(onClient, call, argument));
  }

  private Object callOn(End end) throws IOException {
    SocketChannel channel = end.channel;
    return switch (call) {
      case WRITE, GATHER -> end.write(argument, call == Call.GATHER);
      case READ -> end.read(argument);
      case AVAILABLE -> channel.socket().getInputStream().available();
      case SHUTDOWN_OUTPUT -> channel.shutdownOutput().isConnected();
      case SHUTDOWN_INPUT -> channel.shutdownInput().isConnected();
      case LINGER -> channel.setOption(SO_LINGER, argument).getOption(SO_LINGER);
      case CLOSE -> {
        channel.close();
        yield channel.isOpen();
      }
      case REGISTER -> end.register(argument);
      case CANCEL -> end.cancel();
      case SELECT -> end.select(argument == 0);
      case BLOCK -> channel.configureBlocking(argument == 1).isBlocking();
      case HOLD -> end.hold(argument == 1);
      case FLOOD -> throw new AssertionError("a flood takes both ends");
    };
  }
}

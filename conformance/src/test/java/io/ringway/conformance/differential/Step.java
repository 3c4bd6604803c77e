package io.ringway.conformance.differential;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.conformance.harness.Held;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SocketChannel;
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
    BLOCK
  }

  /**
   * Sizes are such that no sequence fills a socket buffer, whose size is no part of the contract.
   */
  static Arbitrary<Step> any() {
    Arbitrary<Integer> size = Arbitraries.integers().between(1, 2_500);
    Arbitrary<Integer> flag = Arbitraries.of(0, 1);
    Arbitrary<Integer> none = Arbitraries.just(0);
    return Arbitraries.frequencyOf(
        Tuple.of(6, of(Call.WRITE, size)),
        Tuple.of(2, of(Call.GATHER, size)),
        Tuple.of(8, of(Call.READ, size)),
        Tuple.of(1, of(Call.AVAILABLE, none)),
        Tuple.of(2, of(Call.SHUTDOWN_OUTPUT, none)),
        Tuple.of(1, of(Call.SHUTDOWN_INPUT, none)),
        Tuple.of(2, of(Call.LINGER, Arbitraries.of(0, 0, -1, 1))),
        Tuple.of(2, of(Call.CLOSE, none)),
        Tuple.of(3, of(Call.REGISTER, Arbitraries.of(OP_READ, OP_READ | OP_WRITE, OP_WRITE, 0))),
        Tuple.of(1, of(Call.CANCEL, none)),
        Tuple.of(5, of(Call.SELECT, flag)),
        Tuple.of(2, of(Call.BLOCK, flag)));
  }

  static String describe(Exception failure) {
    return failure.getClass().getSimpleName() + ": " + failure.getMessage();
  }

  /** Makes the call, and words what came of it. */
  String applyTo(Held<End> client, Held<End> server) throws IOException {
    return (onClient ? client : server).call(this::outcomeOn);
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
    };
  }
}

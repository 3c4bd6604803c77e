package io.ringway.internal.device.xdp.bpf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Encodes the few eBPF instructions (RFC 9669) that {@link XdpProgram} uses, little-endian. */
final class Assembler {
  static final int BYTE = 0x10;
  static final int HALF = 0x08;
  static final int WORD = 0x00;

  private static final int LOAD = 0x61;
  private static final int STORE_CONSTANT = 0x62;
  private static final int STORE = 0x63;
  private static final int LOAD_WIDE = 0x18;
  private static final int ADD_CONSTANT = 0x07;
  private static final int MOVE_CONSTANT = 0xB7;
  private static final int MOVE = 0xBF;
  private static final int TO_BIG_ENDIAN = 0xDC;
  private static final int JUMP_IF_ABOVE = 0x2D;
  private static final int JUMP_IF_ANY_BIT = 0x45;
  private static final int JUMP_UNLESS_EQUAL = 0x55;
  private static final int CALL = 0x85;
  private static final int EXIT = 0x95;
  private static final int PSEUDO_MAP_FD = 1;
  private static final int OFFSET_SHIFT = 16;

  private final List<Long> code = new ArrayList<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private final Map<Integer, String> jumps = new HashMap<>();

  void label(String name) {
    labels.put(name, code.size());
  }

  void move(int to, int from) {
    emit(MOVE, to, from, 0, 0);
  }

  void set(int to, int constant) {
    emit(MOVE_CONSTANT, to, 0, 0, constant);
  }

  void setToSum(int to, int from, int constant) {
    move(to, from);
    emit(ADD_CONSTANT, to, 0, 0, constant);
  }

  /** The kernel replaces the descriptor with the map's address, which takes two slots. */
  void setToMap(int to, int mapFd) {
    emit(LOAD_WIDE, to, PSEUDO_MAP_FD, 0, mapFd);
    emit(0, 0, 0, 0, 0);
  }

  void load(int size, int to, int base, int offset) {
    emit(LOAD | size, to, base, offset, 0);
  }

  void loadBigEndianHalf(int to, int base, int offset) {
    load(HALF, to, base, offset);
    emit(TO_BIG_ENDIAN, to, 0, 0, Short.SIZE);
  }

  void store(int size, int base, int offset, int from) {
    emit(STORE | size, base, from, offset, 0);
  }

  void storeZero(int size, int base, int offset) {
    emit(STORE_CONSTANT | size, base, 0, offset, 0);
  }

  void jumpIfAbove(int left, int right, String label) {
    jump(JUMP_IF_ABOVE, left, right, 0, label);
  }

  void jumpIfAnyBit(int register, int bits, String label) {
    jump(JUMP_IF_ANY_BIT, register, 0, bits, label);
  }

  void jumpUnlessEqual(int register, int constant, String label) {
    jump(JUMP_UNLESS_EQUAL, register, 0, constant, label);
  }

  void call(int helper) {
    emit(CALL, 0, 0, 0, helper);
  }

  void exit() {
    emit(EXIT, 0, 0, 0, 0);
  }

  long[] assemble() {
    long[] program = code.stream().mapToLong(Long::longValue).toArray();
    jumps.forEach(
        (at, label) -> {
          int distance = Objects.requireNonNull(labels.get(label), label) - at - 1;
          program[at] |= (distance & 0xFFFFL) << OFFSET_SHIFT;
        });
    return program;
  }

  private void jump(int opcode, int left, int right, int constant, String label) {
    jumps.put(code.size(), label);
    emit(opcode, left, right, 0, constant);
  }

  private void emit(int opcode, int destination, int source, int offset, int constant) {
    long registers = (long) source << 4 | destination;
    code.add((long) constant << 32 | (offset & 0xFFFFL) << OFFSET_SHIFT | registers << 8 | opcode);
  }
}

package io.ringway.internal.os.jnr.net;

import static io.ringway.internal.os.jnr.Native.C;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.internal.os.Bpf;
import io.ringway.internal.os.jnr.Block;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.nio.ByteBuffer;

/** {@link Bpf} through jnr. Each method fills in its variant of union bpf_attr. */
public final class JnrBpf implements Bpf {
  private static final int BPF_MAP_CREATE = 0;
  private static final int BPF_MAP_UPDATE_ELEM = 2;
  private static final int BPF_MAP_DELETE_ELEM = 3;
  private static final int BPF_PROG_LOAD = 5;
  private static final int BPF_LINK_CREATE = 28;
  private static final int BPF_MAP_TYPE_HASH = 1;
  private static final int BPF_MAP_TYPE_XSKMAP = 17;
  private static final int BPF_PROG_TYPE_XDP = 6;
  private static final int BPF_XDP = 37;
  private static final int XDP_FLAGS_DRV_MODE = 4;

  private static final int ATTRIBUTE_BYTES = 72;
  private static final int PROGRAM_NAME = 48;
  private static final int EXPECTED_ATTACH_TYPE = 68;
  private static final String LICENSE = "Apache-2.0";

  @Override
  public int createHashMap(int keyBytes, int maxEntries) throws IOException {
    return createMap(BPF_MAP_TYPE_HASH, keyBytes, maxEntries);
  }

  @Override
  public int createSocketMap(int queues) throws IOException {
    return createMap(BPF_MAP_TYPE_XSKMAP, Integer.BYTES, queues);
  }

  private static int createMap(int type, int keyBytes, int maxEntries) throws IOException {
    ByteBuffer map = attributes().putInt(type).putInt(keyBytes).putInt(Integer.BYTES);
    return call("BPF_MAP_CREATE", BPF_MAP_CREATE, map.putInt(maxEntries));
  }

  @Override
  public void put(int map, byte[] key, int value) throws IOException {
    try (Block entry = Block.of(Integer.BYTES + key.length)) {
      entry.bytes().putInt(value).put(key);
      ByteBuffer element = element(map, entry.address() + Integer.BYTES).putLong(entry.address());
      call("BPF_MAP_UPDATE_ELEM", BPF_MAP_UPDATE_ELEM, element);
    }
  }

  @Override
  public void remove(int map, byte[] key) throws IOException {
    try (Block entry = Block.of(key.length)) {
      entry.bytes().put(key);
      call("BPF_MAP_DELETE_ELEM", BPF_MAP_DELETE_ELEM, element(map, entry.address()));
    }
  }

  @Override
  public int loadXdpProgram(String name, long[] instructions) throws IOException {
    try (Block code = Block.of(instructions.length * Long.BYTES);
        Block license = Block.of(LICENSE.length() + 1)) {
      code.bytes().asLongBuffer().put(instructions);
      license.bytes().put(LICENSE.getBytes(US_ASCII));
      ByteBuffer program = attributes().putInt(BPF_PROG_TYPE_XDP).putInt(instructions.length);
      program.putLong(code.address()).putLong(license.address());
      program.put(PROGRAM_NAME, name.getBytes(US_ASCII)).putInt(EXPECTED_ATTACH_TYPE, BPF_XDP);
      return call("BPF_PROG_LOAD", BPF_PROG_LOAD, program);
    }
  }

  @Override
  public int attach(int program, int interfaceIndex) throws IOException {
    ByteBuffer link = attributes().putInt(program).putInt(interfaceIndex).putInt(BPF_XDP);
    return call("BPF_LINK_CREATE", BPF_LINK_CREATE, link.putInt(XDP_FLAGS_DRV_MODE));
  }

  private static ByteBuffer element(int map, long keyAddress) {
    return attributes().putInt(map).putInt(0).putLong(keyAddress);
  }

  private static ByteBuffer attributes() {
    return Block.struct(ATTRIBUTE_BYTES);
  }

  private static int call(String name, int command, ByteBuffer attributes) throws IOException {
    return (int) Native.check(name, C.bpf(command, Block.arrayOf(attributes), ATTRIBUTE_BYTES));
  }
}

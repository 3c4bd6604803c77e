package io.ringway.internal.device.xdp.bpf;

import static io.ringway.internal.device.xdp.bpf.Assembler.BYTE;
import static io.ringway.internal.device.xdp.bpf.Assembler.HALF;
import static io.ringway.internal.device.xdp.bpf.Assembler.WORD;

import io.ringway.internal.wire.Headers;

/**
 * The program that the driver runs on each frame. A whole, plain IPv4 UDP datagram whose {@link
 * FlowKey} is in the flow map goes to its queue's socket. All else goes on to the kernel.
 */
public final class XdpProgram {
  // Registers. A call takes its arguments in 1 to 5, destroys them, and returns in 0.
  private static final int RESULT = 0;
  private static final int ARGUMENT_1 = 1;
  private static final int ARGUMENT_2 = 2;
  private static final int ARGUMENT_3 = 3;
  private static final int SCRATCH = 4;
  private static final int CONTEXT = 6;
  private static final int FRAME = 7;
  private static final int FRAME_END = 8;
  private static final int STACK = 10;

  // Fields of struct xdp_md.
  private static final int DATA = 0;
  private static final int DATA_END = 4;
  private static final int RX_QUEUE_INDEX = 16;

  private static final int MAP_LOOKUP_ELEM = 1;
  private static final int REDIRECT_MAP = 51;
  private static final int XDP_PASS = 2;

  private static final int IP = Headers.ETHERNET_BYTES;
  private static final int KEY = -FlowKey.BYTES;
  private static final int GROUP_BIT = 1;
  private static final String ADDRESSED = "addressed";
  private static final String PASS = "pass";
  private static final String REDIRECT = "redirect";

  private final Assembler code = new Assembler();

  private XdpProgram() {}

  public static long[] assemble(long mac, int flowMap, int socketMap) {
    XdpProgram program = new XdpProgram();
    program.passUnlessSizeFits();
    program.passUnlessAddressedTo(mac);
    program.passUnlessWholeUdpDatagram();
    program.redirectIfInFlowMap(flowMap);
    program.pass();
    program.redirect(socketMap);
    return program.code.assemble();
  }

  private void passUnlessSizeFits() {
    code.move(CONTEXT, ARGUMENT_1);
    code.load(WORD, FRAME, CONTEXT, DATA);
    code.load(WORD, FRAME_END, CONTEXT, DATA_END);
    // The verifier allows the loads below only after this comparison.
    code.setToSum(SCRATCH, FRAME, Headers.PLAIN_BYTES);
    code.jumpIfAbove(SCRATCH, FRAME_END, PASS);
    // The MTU may have grown since the attachment, and a socket drops what it cannot hold.
    code.setToSum(SCRATCH, FRAME, Umem.MAX_FRAME_BYTES);
    code.jumpIfAbove(FRAME_END, SCRATCH, PASS);
  }

  /** A veth or a promiscuous NIC also hears frames for other hosts, which the kernel discards. */
  private void passUnlessAddressedTo(long mac) {
    code.load(BYTE, SCRATCH, FRAME, Headers.ETHERNET_DESTINATION);
    code.jumpIfAnyBit(SCRATCH, GROUP_BIT, ADDRESSED);
    for (int half = 0; half < 3; half++) {
      code.loadBigEndianHalf(SCRATCH, FRAME, Headers.ETHERNET_DESTINATION + half * Short.BYTES);
      code.jumpUnlessEqual(SCRATCH, (char) (mac >>> ((2 - half) * Short.SIZE)), PASS);
    }
    code.label(ADDRESSED);
  }

  private void passUnlessWholeUdpDatagram() {
    // ARP, IPv6, and tagged frames, which belong to a VLAN's own interface. See also HiddenTags.
    code.loadBigEndianHalf(SCRATCH, FRAME, Headers.ETHERNET_TYPE);
    code.jumpUnlessEqual(SCRATCH, Headers.TYPE_IPV4, PASS);
    // Options are the kernel's to act on.
    code.load(BYTE, SCRATCH, FRAME, IP + Headers.IP_VERSION_AND_LENGTH);
    code.jumpUnlessEqual(SCRATCH, Headers.IPV4_WITHOUT_OPTIONS, PASS);
    // ICMP, IGMP and TCP.
    code.load(BYTE, SCRATCH, FRAME, IP + Headers.IP_PROTOCOL);
    code.jumpUnlessEqual(SCRATCH, Headers.PROTOCOL_UDP, PASS);
    // The kernel reassembles fragments, and gives the datagram to the channel's own socket.
    code.loadBigEndianHalf(SCRATCH, FRAME, IP + Headers.IP_FRAGMENT);
    code.jumpIfAnyBit(SCRATCH, Headers.FRAGMENT_BITS, PASS);
  }

  /** Any match will do, so the commonest kind of socket is looked for first. */
  private void redirectIfInFlowMap(int flowMap) {
    // A socket that hears anyone.
    code.storeZero(WORD, STACK, KEY + FlowKey.SOURCE);
    code.storeZero(HALF, STACK, KEY + FlowKey.SOURCE_PORT);
    copyToKey(WORD, FlowKey.DESTINATION);
    copyToKey(HALF, FlowKey.PORT);
    redirectIfKeyIsIn(flowMap);
    // A source-specific membership.
    copyToKey(WORD, FlowKey.SOURCE);
    redirectIfKeyIsIn(flowMap);
    // A connected socket.
    copyToKey(HALF, FlowKey.SOURCE_PORT);
    redirectIfKeyIsIn(flowMap);
  }

  /** Both addresses and both ports lie side by side in the frame, just as in a key. */
  private void copyToKey(int size, int field) {
    code.load(size, SCRATCH, FRAME, IP + Headers.IP_SOURCE + field);
    code.store(size, STACK, KEY + field, SCRATCH);
  }

  private void redirectIfKeyIsIn(int flowMap) {
    code.setToMap(ARGUMENT_1, flowMap);
    code.setToSum(ARGUMENT_2, STACK, KEY);
    code.call(MAP_LOOKUP_ELEM);
    code.jumpUnlessEqual(RESULT, 0, REDIRECT);
  }

  private void pass() {
    code.label(PASS);
    code.set(RESULT, XDP_PASS);
    code.exit();
  }

  private void redirect(int socketMap) {
    code.label(REDIRECT);
    code.setToMap(ARGUMENT_1, socketMap);
    code.load(WORD, ARGUMENT_2, CONTEXT, RX_QUEUE_INDEX);
    // The verdict if this queue has no socket, as one added since the attachment has not.
    code.set(ARGUMENT_3, XDP_PASS);
    code.call(REDIRECT_MAP);
    code.exit();
  }
}

package io.ringway.internal.wire;

import static io.ringway.internal.wire.Frames.IP;
import static io.ringway.internal.wire.Frames.UDP;
import static io.ringway.internal.wire.Frames.insert;
import static io.ringway.internal.wire.Frames.plain;
import static io.ringway.internal.wire.Frames.withHalf;
import static io.ringway.internal.wire.Frames.withIpChecksum;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class FrameParserTest {
  private static final String SEED = "1";

  private final FrameParser parser = new FrameParser(false);

  @Example
  void headersAreLaidOutAsTheRfcsSay() {
    assertThat(HexFormat.of().formatHex(plain(new byte[] {1})))
        .matches(
            "0200000000020200000000010800"
                + "4510001d000700004011....c0a80001c0a800c7"
                + "c35000350009....01");
  }

  @Property(seed = SEED, tries = 300)
  void bothChecksumsAreMade(@ForAll @Size(max = 1750) byte[] payload) {
    byte[] frame = plain(payload);
    byte[] udp = Arrays.copyOfRange(frame, UDP, frame.length);
    assertThat(Frames.sum(Arrays.copyOfRange(frame, IP, UDP))).isEqualTo(0xFFFF);
    assertThat(Frames.sum(insert(udp, 0, Frames.pseudoHeader(frame)))).isEqualTo(0xFFFF);
  }

  @Example
  void aChecksumOfZeroIsSentAsAllOnes() {
    byte[] balancing = Arrays.copyOfRange(plain(new byte[2]), UDP + 6, UDP + 8);
    byte[] frame = plain(balancing);
    assertThat(ByteBuffer.wrap(frame).getShort(UDP + 6)).isEqualTo((short) 0xFFFF);
    assertCarries(frame, balancing);
  }

  @Property(seed = SEED, tries = 300)
  void thePayloadIsFoundBehindTagsAndOptionsAndAheadOfPadding(
      @ForAll @Size(max = 200) byte[] payload,
      @ForAll @IntRange(max = 2) int tags,
      @ForAll @IntRange(max = 10) int optionWords,
      @ForAll @IntRange(max = 18) int padding) {
    byte[] frame = insert(plain(payload), UDP, new byte[4 * optionWords]);
    frame[IP] = (byte) (0x45 + optionWords);
    frame = withIpChecksum(withHalf(frame, IP + 2, frame.length - IP));
    for (int tag = 0; tag < tags; tag++) {
      frame = insert(frame, 12, HexFormat.of().parseHex(tag == 0 ? "81000005" : "88a80006"));
    }
    assertCarries(Arrays.copyOf(frame, frame.length + padding), payload);
  }

  @Property(seed = SEED, tries = 50)
  void noFrameThatWasCutShortIsADatagram(@ForAll @Size(max = 64) byte[] payload) {
    byte[] frame = plain(payload);
    for (int length = 0; length < frame.length; length++) {
      assertThat(parse(Arrays.copyOf(frame, length))).isIn(Verdict.TRUNCATED, Verdict.FALSE_LENGTH);
    }
  }

  @Property(seed = SEED, tries = 300)
  void aLengthBeyondTheFrameIsRefused(@ForAll @IntRange(min = 39, max = 65_535) int length) {
    byte[] frame = plain(new byte[10]);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 2, length))))
        .isEqualTo(Verdict.FALSE_LENGTH);
    assertThat(parse(withHalf(frame, UDP + 4, length - 20))).isEqualTo(Verdict.FALSE_LENGTH);
  }

  @Property(seed = SEED)
  void aLengthWithinTheHeadersIsRefused(@ForAll @IntRange(max = 27) int length) {
    byte[] frame = plain(new byte[10]);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 2, length))))
        .isEqualTo(Verdict.FALSE_LENGTH);
    assertThat(parse(withHalf(frame, UDP + 4, length % 8))).isEqualTo(Verdict.FALSE_LENGTH);
    assertThat(parse(withHalf(frame, IP, (0x40 + length % 5) << 8)))
        .isEqualTo(Verdict.FALSE_LENGTH);
  }

  @Example
  void anyFlippedBitBehindTheMacAddressesIsNoticed() {
    byte[] frame = plain(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    for (int bit = 12 * 8; bit < frame.length * 8; bit++) {
      byte[] damaged = frame.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);
      assertThat(parse(damaged)).as("bit %d", bit).isNotEqualTo(Verdict.DATAGRAM);
    }
  }

  @Example
  void aPseudoHeaderSumPassesOnlyWhereItIsAllowed() {
    byte[] whole = plain(new byte[] {1, 2, 3});
    byte[] partial = withHalf(whole, UDP + 6, Frames.sum(Frames.pseudoHeader(whole)));
    FrameParser onVeth = new FrameParser(true);
    assertThat(parse(partial)).isEqualTo(Verdict.BAD_UDP_CHECKSUM);
    assertThat(onVeth.parse(ByteBuffer.wrap(partial), 0, partial.length))
        .isEqualTo(Verdict.DATAGRAM);
    assertThat(onVeth.parse(ByteBuffer.wrap(withHalf(whole, UDP + 6, 1)), 0, whole.length))
        .isEqualTo(Verdict.BAD_UDP_CHECKSUM);
  }

  @Example
  void aSenderMayLeaveTheChecksumOut() {
    assertCarries(withHalf(plain(new byte[] {9}), UDP + 6, 0), new byte[] {9});
  }

  @Example
  void otherTrafficIsNamed() {
    byte[] frame = plain(new byte[8]);
    assertThat(parse(withHalf(frame, 12, 0x86DD))).isEqualTo(Verdict.NOT_IPV4);
    assertThat(parse(insert(frame, 12, HexFormat.of().parseHex("81000005".repeat(3)))))
        .isEqualTo(Verdict.NOT_IPV4);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 8, 0x4006)))).isEqualTo(Verdict.NOT_UDP);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 6, 0x2000)))).isEqualTo(Verdict.FRAGMENT);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 6, 1)))).isEqualTo(Verdict.FRAGMENT);
    assertThat(parse(withIpChecksum(withHalf(frame, IP + 6, 0x4000)))).isEqualTo(Verdict.DATAGRAM);
  }

  @Example
  void noFrameMayClaimALoopbackOrGroupSource() {
    for (int source : new int[] {0x7F00_0001, 0xE000_0001, -1, 0}) {
      assertThat(parse(Frames.from(source, new byte[1]))).isEqualTo(Verdict.MARTIAN_SOURCE);
    }
  }

  private void assertCarries(byte[] frame, byte[] payload) {
    byte[] umem = insert(frame, 0, new byte[3]);
    assertThat(parser.parse(ByteBuffer.wrap(umem), 3, frame.length)).isEqualTo(Verdict.DATAGRAM);
    int start = parser.payloadOffset();
    assertThat(Arrays.copyOfRange(umem, start, start + parser.payloadLength())).isEqualTo(payload);
    assertThat(parser.source()).isEqualTo(Frames.SOURCE);
    assertThat(parser.destination()).isEqualTo(Frames.DESTINATION);
    assertThat(parser.sourcePort()).isEqualTo(50_000);
    assertThat(parser.destinationPort()).isEqualTo(53);
  }

  private Verdict parse(byte[] frame) {
    return parser.parse(ByteBuffer.wrap(frame), 0, frame.length);
  }
}

package io.ringway.conformance.contract;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The contracts that cannot have a far end in another JVM, and why. Every other contract must open
 * a connection through {@link Contract#farListener}, as {@link Contract#pair} does.
 */
public enum OneJvm {
  /** They give the far end to a selector of their own, or ask for its provider. */
  HANDLES_BOTH_ENDS(
      "KeysContract.anUnfinishedIteratorFailsAfterASelectThatAddsAKey",
      "KeysContract.anUnfinishedIteratorOutlivesASelectThatAddsNothing",
      "KeysContract.blockingAndRegistrationExcludeEachOther",
      "KeysContract.nestedIteratorsOverTheSelectedSetAreIndependent",
      "KeysContract.selectNeverLeaksAKeyBeingCancelledByAnotherThread",
      "LocalChannelsContract.everyChannelComesFromTheProviderUnderTest",
      "OptionsContract.otherUrgentBytesVanishWithoutSpinningTheSelector"),

  /** They connect to a listener of their own, which is under test or on loopback. */
  CONNECTS_TO_ITSELF(
      "AdaptorContract.acceptRefusesANonBlockingListenerOnlyWhenNothingWaits",
      "AdaptorContract.adaptorsConnectAcceptAndShareTheStreamWithTheirChannels",
      "AdaptorContract.anAcceptTimesOutAndTheListenerStaysUsable",
      "ConnectContract.closeAndInterruptFreeAConnectThatGetsNoAnswer",
      "ConnectContract.connectTurnsAWildcardBindIntoARealAddress",
      "ConnectContract.theAdaptorsConnectTimesOutAndCloses",
      "ReadinessContract.aListenerIsReadyWhileAConnectionWaits",
      "TransferContract.ipv6ConnectionsWork"),

  /** They are about datagrams, pipes, idle listeners and refused connects. */
  HAS_NO_TCP_CONNECTION(
      "AdaptorContract.anUnconnectedSocketHasUnsetValuesAndNoStreams",
      "AdaptorContract.errorsAreTranslated",
      "CloseContract.aRegisteredListenersPortIsFreeAfterTheNextSelect",
      "CloseContract.closeFreesABlockedAccept",
      "ConnectContract.aFailingConnectRacingWithCloseNeitherHangsNorLooksConnected",
      "ConnectContract.aListenerMustBeBoundExactlyOnce",
      "ConnectContract.aRefusedConnectClosesTheChannel",
      "ConnectContract.failedOpensLeakNothing",
      "DatagramContract",
      "LocalChannelsContract.aPipeIsSelectedAndEndsWithItsSink",
      "LocalChannelsContract.aProcessStartedOnAPipeInheritsNoChannel",
      "LocalChannelsContract.closeAndInterruptFreeAPipesReader",
      "OptionsContract.hugeBufferSizesAreAcceptedAndNeverShrinkTheBuffer");

  /** Classes and methods, separated by blanks. */
  private final String entries;

  OneJvm(String... entries) {
    this.entries = String.join(" ", entries);
  }

  /** Why a test, named as {@code Class.method} with or without arguments, needs one JVM. */
  public static Optional<OneJvm> reasonFor(String test) {
    return Stream.of(values())
        .filter(reason -> reason.entries().stream().anyMatch(entry -> covers(entry, test)))
        .findFirst();
  }

  public static boolean covers(String entry, String test) {
    return (test + "(").startsWith(entry + "(") || test.startsWith(entry + ".");
  }

  public List<String> entries() {
    return List.of(entries.split(" "));
  }
}

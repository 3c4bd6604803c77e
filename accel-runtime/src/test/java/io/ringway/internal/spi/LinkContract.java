package io.ringway.internal.spi;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * What {@link Link} promises, for every device to pass. It uses no socket and never sleeps. Where
 * the promise leaves a device a choice, so do the cases; a device's own test may pin its choice.
 */
@Timeout(60)
public abstract class LinkContract
    implements LinkSwitchCases, LinkTransferCases, LinkWaitingCases, LinkEndCases {
  private @Nullable LinkFixture fixture;

  /** Makes a new pair of attached links, with neither direction invited yet. */
  protected abstract LinkFixture connect() throws Exception;

  @Override
  public final LinkFixture fixture() {
    return Objects.requireNonNull(fixture);
  }

  @BeforeEach
  protected final void connectBothEnds() throws Exception {
    fixture = connect();
    settle();
    fixture().near().takeEvents();
    fixture().far().takeEvents();
  }

  @AfterEach
  protected final void freeBothEnds() {
    if (fixture != null) {
      fixture.close();
    }
  }
}

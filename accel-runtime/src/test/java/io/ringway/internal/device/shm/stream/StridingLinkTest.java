package io.ringway.internal.device.shm.stream;

import io.ringway.internal.spi.LinkFixture;
import java.io.IOException;

class StridingLinkTest extends ShmLinkContract {
  @Override
  protected LinkFixture connect() throws IOException {
    return new ShmLinkFixture("striding");
  }
}

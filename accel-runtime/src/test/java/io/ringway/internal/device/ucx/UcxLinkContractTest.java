package io.ringway.internal.device.ucx;

import io.ringway.internal.spi.LinkContract;
import io.ringway.internal.spi.LinkFixture;
import java.io.IOException;

class UcxLinkContractTest extends LinkContract {
  @Override
  protected LinkFixture connect() throws IOException {
    return new InMemoryFabrics();
  }
}

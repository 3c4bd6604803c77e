package io.ringway.internal.preload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PreloaderTest {
  @Test
  void everyListedClassExists() {
    assertThat(Preloader.CLASSES).isNotEmpty().allSatisfy(Class::forName);
  }
}

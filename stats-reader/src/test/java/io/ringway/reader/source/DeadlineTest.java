package io.ringway.reader.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  @Test
  void userWhoseFileHangsTakesOneThreadAndHoldsUpNoOther() throws Exception {
    Deadline deadline = new Deadline(Duration.ZERO);
    CompletableFuture<String> never = new CompletableFuture<>();
    CompletableFuture<String> sameUser = new CompletableFuture<>();
    CompletableFuture<String> otherUser = new CompletableFuture<>();
    try {
      assertThatIOException()
          .isThrownBy(() -> deadline.call(7, never::get))
          .withMessage("a file of uid 7 does not open");
      assertThatIOException().isThrownBy(() -> deadline.call(7, () -> sameUser.complete("ran")));
      assertThatIOException()
          .isThrownBy(() -> deadline.call(8, () -> otherUser.complete("ran") ? never.get() : ""));
      assertThat(otherUser.get()).isEqualTo("ran");
      assertThat(sameUser).isNotDone();
    } finally {
      never.complete("");
    }
  }
}

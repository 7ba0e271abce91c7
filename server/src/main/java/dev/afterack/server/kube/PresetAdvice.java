package dev.afterack.server.kube;

import dev.afterack.collector.kube.Preset;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.util.function.Consumer;

/** Where a product may keep its admin API off the preset's port, says what to change in it. */
final class PresetAdvice {
  private PresetAdvice() {}

  static Consumer<Feed<AdminEvidence>> adding(
      Preset preset, Consumer<Feed<AdminEvidence>> listener) {
    return feed -> {
      PollFailure failure = feed.failure();
      // A port that has answered before is the right one.
      if (failure == null
          || failure.cause() != PollFailure.Cause.REFUSED
          || feed.latest() != null) {
        listener.accept(feed);
      } else {
        String message = (failure.message() + " " + preset.whenRefused()).strip();
        listener.accept(feed.failed(new PollFailure(failure.cause(), message, failure.at())));
      }
    };
  }
}

package dev.afterack.server.fleet;

import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.util.HashMap;
import java.util.Map;

/**
 * Shows the istiod replicas, and the search for them, among the sources. An optional istiod that
 * has never answered is no failing source: each proxy's visibility says why it is lacking.
 */
final class IstiodStatuses {
  private final FleetView view;
  private final Map<String, SourceStatus> byAddress = new HashMap<>();
  private boolean optional;

  IstiodStatuses(FleetView view) {
    this.view = view;
  }

  void makeOptional() {
    optional = true;
  }

  /** Gates and findings rely on it from now on, so its failures count. */
  void answered() {
    optional = false;
  }

  void put(SourceStatus status) {
    byAddress.put(status.address(), status);
    show();
  }

  void remove(SourceStatus status) {
    byAddress.remove(status.address());
    view.removeSource(status);
  }

  <T> Feed<T> excused(Feed<T> feed) {
    PollFailure failure = feed.failure();
    return optional && failure != null ? Feed.lacking(failure) : feed;
  }

  private void show() {
    for (SourceStatus status : byAddress.values()) {
      if (optional && status.error() != null) {
        view.removeSource(status);
      } else {
        view.putSource(status);
      }
    }
  }
}

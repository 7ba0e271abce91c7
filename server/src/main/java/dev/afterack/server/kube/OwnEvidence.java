package dev.afterack.server.kube;

import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Passes on one pod's polls, and turns an answer whose node names another pod into a failure. */
final class OwnEvidence implements Consumer<Feed<AdminEvidence>> {
  private final String pod;
  private final Function<String, Optional<String>> podOfNode;
  private final Consumer<Feed<AdminEvidence>> listener;
  private Feed<AdminEvidence> own = Feed.awaited();

  OwnEvidence(
      String pod,
      Function<String, Optional<String>> podOfNode,
      Consumer<Feed<AdminEvidence>> listener) {
    this.pod = pod;
    this.podOfNode = podOfNode;
    this.listener = listener;
  }

  @Override
  public void accept(Feed<AdminEvidence> feed) {
    AdminEvidence latest = feed.latest();
    String named = latest == null ? pod : podOfNode.apply(latest.process().nodeId()).orElse(pod);
    if (feed.failure() != null) {
      own = own.failed(feed.failure());
    } else if (named.equals(pod)) {
      own = feed;
    } else {
      own =
          own.failed(
              new PollFailure(
                  PollFailure.Cause.BAD_ANSWER,
                  "The Envoy at the address of pod " + pod + " is that of pod " + named + ".",
                  Instant.now()));
    }
    listener.accept(own);
  }
}

package dev.afterack.samples.testbed;

import java.util.List;
import java.util.Set;

/** Something that the control plane sent, or will send once Envoy asks for it. */
public final class Push {
  private final Xds xds;
  private final long number;
  private final Set<ResourceType> types;

  Push(Xds xds, long number, Set<ResourceType> types) {
    this.xds = xds;
    this.number = number;
    this.types = types;
  }

  /** Waits for Envoy's first answer on each type that was pushed. */
  public List<Answer> answers() {
    return types.stream()
        .sorted()
        .map(
            type ->
                Await.value(
                    () -> "an ACK or NACK of type " + type.word(),
                    () -> xds.firstAnswerSince(number, type)))
        .toList();
  }

  /** Waits for the answers, and fails unless all are ACKs. */
  public List<Answer> acked() {
    List<Answer> answers = answers();
    if (!answers.stream().allMatch(Answer::acked)) {
      throw new TestBedException("Envoy answered " + answers + " (expected: only ACKs)");
    }
    return answers;
  }

  /** Waits for the answers, and fails unless one is a NACK, which it returns. */
  public Answer nacked() {
    List<Answer> answers = answers();
    return answers.stream()
        .filter(answer -> !answer.acked())
        .findFirst()
        .orElseThrow(
            () -> new TestBedException("Envoy answered " + answers + " (expected: a NACK)"));
  }
}

package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.Answer;
import java.util.List;

/** Whoever a {@link Story} is told to: the test runner or the demo. Calls may block. */
public interface Audience {
  /** The setup is done and proven, and Afterack is to start. */
  void healthy(Story story);

  void step(String what);

  void answered(Answer answer);

  void proved(String claim, Object observed);

  /** Afterack must come to say this, and no other error or warning. */
  void broken(List<Expect> expected);

  void healing(String how);

  /** Afterack must take back what it said. */
  void healed(List<Expect> expected);

  /** Afterack must say no more than this, for longer than its grace period. */
  void quiet(List<Expect> expected);
}

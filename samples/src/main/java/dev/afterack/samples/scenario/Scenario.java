package dev.afterack.samples.scenario;

import java.util.function.Consumer;

/** One entry of the catalogue. */
public record Scenario(
    String name, String summary, String family, boolean isFault, Consumer<Story> script) {

  /** Tells the whole story, and fails if it stops before its ending. */
  public void tell(Story story) {
    script.accept(story);
    story.requireEnding(isFault);
  }
}

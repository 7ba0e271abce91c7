package dev.afterack.model.content;

/** How live contents compare with the intended ones. Of several parts, the last declared wins. */
public enum Likeness {
  SAME,
  /** No difference shows, but a part that could hold one cannot be compared. */
  INCOMPARABLE,
  DIFFERENT;

  Likeness and(Likeness other) {
    return compareTo(other) >= 0 ? this : other;
  }
}

package dev.afterack.model.content;

/** What is not there. Reach it through {@link Value#ABSENT}. */
enum Absent implements Value {
  INSTANCE;

  @Override
  public boolean isPresent() {
    return false;
  }

  @Override
  public String toString() {
    return "null";
  }
}

package dev.afterack.model;

/** A proxy's health. The first that applies is the verdict. */
public enum Verdict implements Word {
  /** No evidence within three intervals. */
  UNKNOWN,
  FAILING,
  WARNING,
  /** Something is pending. */
  CONVERGING,
  OK
}

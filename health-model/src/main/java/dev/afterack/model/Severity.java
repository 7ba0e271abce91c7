package dev.afterack.model;

/** How much a finding matters, worst first. */
public enum Severity implements Word {
  ERROR,
  WARNING,
  INFO
}

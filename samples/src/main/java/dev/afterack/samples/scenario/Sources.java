package dev.afterack.samples.scenario;

/** What an Afterack is given to read. */
public enum Sources {
  ADMIN_ONLY,
  ADMIN_AND_CSDS
}

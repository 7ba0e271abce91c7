package dev.afterack.model;

/** One code and resource, across all proxies that have it. A proxy has each at most once. */
public record Problem(FindingCode code, ResourceKey resource) {
  @Override
  public String toString() {
    return code.word() + " " + resource;
  }
}

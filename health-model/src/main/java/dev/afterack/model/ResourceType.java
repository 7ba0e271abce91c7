package dev.afterack.model;

/** The kinds of xDS resource, and {@link #PROXY} for findings that no single resource explains. */
public enum ResourceType implements Word {
  LISTENER("listener"),
  ROUTE("route table"),
  CLUSTER("cluster"),
  ENDPOINTS("endpoint set"),
  SECRET("secret"),
  EXTENSION("extension config"),
  SCOPED_ROUTE("route scope"),
  VIRTUAL_HOST("virtual host"),
  RUNTIME("runtime layer"),
  PROXY("proxy");

  private final String noun;

  ResourceType(String noun) {
    this.noun = noun;
  }

  /** What a sentence calls it. */
  public String noun() {
    return noun;
  }
}

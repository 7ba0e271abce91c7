package dev.afterack.server;

import java.util.Objects;

/** This build's version, from the jar's manifest. */
public final class Version {
  private Version() {}

  public static String current() {
    return Objects.requireNonNullElse(
        Version.class.getPackage().getImplementationVersion(), "unknown");
  }
}

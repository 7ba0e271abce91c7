package dev.afterack.samples;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.TestBedException;

/** Skips a test whose real part is absent on a developer's machine, and fails it in CI. */
public final class RealParts {
  private RealParts() {}

  public static void needEnvoy() {
    try {
      EnvoyBinary.path();
    } catch (TestBedException e) {
      absent(e.getMessage());
    }
  }

  public static void absent(String why) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(why);
    }
    abort(why);
  }
}

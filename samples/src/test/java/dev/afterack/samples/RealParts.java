package dev.afterack.samples;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.afterack.samples.kube.KubeCluster;
import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.TestBedException;
import java.nio.file.Path;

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

  public static KubeCluster kubernetes() {
    program("etcd");
    program("kube-apiserver");
    return KubeCluster.shared();
  }

  public static Path program(String name) {
    try {
      return KubeCluster.program(name);
    } catch (TestBedException e) {
      absent(e.getMessage());
      throw e;
    }
  }

  public static void absent(String why) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(why);
    }
    abort(why);
  }
}

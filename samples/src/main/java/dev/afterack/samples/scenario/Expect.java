package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.ResourceType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One thing that Afterack must say: of the story's first Envoy, from admin data alone and with
 * CSDS, and also when it starts after the failure, unless narrowed.
 *
 * <pre>{@code
 * error("secret-not-loaded").on(SECRET, "cert").saying("key").related(LISTENER, "web")
 * state(SECRET, "cert", "rejected").serving(true).withCsdsOnly()
 * }</pre>
 */
public abstract class Expect {
  private Set<Sources> sources = EnumSet.allOf(Sources.class);
  private boolean seenByLateStart = true;
  private boolean required = true;
  private @Nullable String proxyId;

  Expect() {}

  /** A finding whose subject is the proxy, until {@link ExpectedFinding#on} names a resource. */
  public static ExpectedFinding error(String code) {
    return new ExpectedFinding(code, "error");
  }

  public static ExpectedFinding warning(String code) {
    return new ExpectedFinding(code, "warning");
  }

  public static ExpectedState state(ResourceType type, String name, String state) {
    return new ExpectedState(type, name, state);
  }

  /** A field of the proxy, such as {@code sync} or {@code visibility}, holds these words. */
  public static Expect proxyField(String field, String words) {
    return new ExpectedField(field, words);
  }

  /** The traffic gate's status. Otherwise it must be {@code fail} on an error, or else pass. */
  public static Expect gate(String status) {
    return new ExpectedGate(status);
  }

  public final Expect withCsdsOnly() {
    sources = EnumSet.of(Sources.ADMIN_AND_CSDS);
    return this;
  }

  public final Expect withoutCsdsOnly() {
    sources = EnumSet.of(Sources.ADMIN_ONLY);
    return this;
  }

  /** Only an Afterack that watched the failure happen can know this. */
  public final Expect missedByLateStart() {
    seenByLateStart = false;
    return this;
  }

  /** The same, on an Envoy that is older than 1.{@code minorVersion}. */
  public final Expect missedByLateStartBefore(int minorVersion) {
    return EnvoyBinary.minorVersion() < minorVersion ? missedByLateStart() : this;
  }

  /** This is true and may be said, on the way or to the end, and need not be. */
  public final Expect optional() {
    required = false;
    return this;
  }

  public final Expect at(Envoy envoy) {
    return at(envoy.nodeId());
  }

  public final Expect at(String proxyId) {
    this.proxyId = proxyId;
    return this;
  }

  /** What is not yet as expected. */
  abstract List<String> unmet(ProxyView proxy);

  final boolean appliesTo(Sources given) {
    return sources.contains(given);
  }

  final boolean isRequired(boolean startedLate) {
    return required && (seenByLateStart || !startedLate);
  }

  final boolean isAbout(String proxy, Story story) {
    return proxy.equals(proxyIn(story));
  }

  final String proxyIn(Story story) {
    return proxyId == null ? story.proxyId() : proxyId;
  }
}

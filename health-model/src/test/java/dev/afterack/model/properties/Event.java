package dev.afterack.model.properties;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.RUNTIME;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;
import static dev.afterack.model.ResourceType.VIRTUAL_HOST;

import dev.afterack.model.ResourceType;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What happens to a site's resource of one type. {@link Simulation} acts it out. */
record Event(Kind kind, ResourceType type) {
  static final List<Event> ALL =
      Stream.of(Kind.values())
          .flatMap(kind -> kind.types.stream().map(type -> new Event(kind, type)))
          .toList();

  /** What is true of the resource afterwards. */
  enum Truth {
    /** The new contents are in effect, whatever else is wrong. */
    NEW_WORKS,
    /** Nothing was pushed, and the resource is not to blame. */
    OLD_WORKS,
    /** It is not in effect as the control plane means it to be. */
    BROKEN
  }

  /** Each with a pattern for the evidence without which it is a documented blind spot. */
  enum Kind {
    PUSHED(
        Truth.NEW_WORKS, "", LISTENER, ROUTE, CLUSTER, ENDPOINTS, SECRET, EXTENSION, SCOPED_ROUTE),
    PUSHED_AND_DRAINING(Truth.NEW_WORKS, "", LISTENER),
    SHADOWED(Truth.NEW_WORKS, "", ROUTE),
    OVERRIDE_INERT(Truth.NEW_WORKS, "", ROUTE),
    REFUSED(
        Truth.BROKEN,
        "csds",
        ROUTE,
        CLUSTER,
        ENDPOINTS,
        SECRET,
        EXTENSION,
        SCOPED_ROUTE,
        VIRTUAL_HOST,
        RUNTIME),
    REFUSED_WITH_ERROR_STATE(Truth.BROKEN, "", LISTENER),
    REFUSED_WITH_ALL_OF_ITS_TYPE(Truth.BROKEN, "csds", ROUTE, ENDPOINTS),
    ACKED_AND_IGNORED(
        Truth.BROKEN, "csds", LISTENER, ROUTE, CLUSTER, ENDPOINTS, SECRET, EXTENSION, SCOPED_ROUTE),
    UNANSWERED(Truth.BROKEN, "csds", LISTENER, ROUTE, CLUSTER, ENDPOINTS, SECRET, EXTENSION),
    LEFT_OVER(Truth.BROKEN, "csds", LISTENER, CLUSTER),
    NEVER_SENT(Truth.BROKEN, "csds", LISTENER),
    MISSING(Truth.BROKEN, "section", ROUTE, CLUSTER, SECRET, EXTENSION),
    NEVER_ASSIGNED(Truth.BROKEN, "csds|site.\\.update_success", ENDPOINTS),
    WARMING(Truth.BROKEN, "", LISTENER, CLUSTER),
    WARMING_FIRST(Truth.BROKEN, "", LISTENER, CLUSTER),
    TWO_COPIES(Truth.BROKEN, "", ROUTE),
    DROPPED(Truth.BROKEN, "csds|listener_manager", LISTENER),
    WRONG_KEY(Truth.BROKEN, "/certs|section secret", SECRET),
    EXPIRED(Truth.BROKEN, "", SECRET),
    EXPIRED_FILE(Truth.BROKEN, "/certs", LISTENER),
    BUILD_FAILED(Truth.BROKEN, "extension_config_discovery|section extension", EXTENSION),
    WASM_NOT_FETCHED(Truth.BROKEN, "wasm\\.", LISTENER),
    WASM_CRASHED(Truth.BROKEN, "http\\.|wasm\\.", LISTENER),
    AUTH_SERVICE_REFUSES(Truth.BROKEN, "ext_authz", LISTENER),
    HOSTS_UNHEALTHY(Truth.OLD_WORKS, "/clusters", CLUSTER),
    UPSTREAM_UNTRUSTED(Truth.BROKEN, "\\.ssl\\.", CLUSTER),
    STARTING(Truth.BROKEN, "", LISTENER),
    SERVER_DRAINING(Truth.OLD_WORKS, "", LISTENER),
    LISTENERS_STOPPED(Truth.OLD_WORKS, "listener_stopped", LISTENER);

    private final Truth truth;
    private final String witnesses;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<ResourceType> types;

    Kind(Truth truth, String witnesses, ResourceType... types) {
      this.truth = truth;
      this.witnesses = witnesses;
      this.types = List.of(types);
    }
  }

  Truth truth() {
    return kind.truth;
  }

  boolean fits(Site site) {
    return site.has(type)
        && switch (kind) {
          case EXPIRED_FILE -> site.tls() == Site.Tls.FILE;
          case WASM_NOT_FETCHED, WASM_CRASHED -> site.filter() == Site.Filter.WASM;
          case AUTH_SERVICE_REFUSES -> site.filter() == Site.Filter.AUTHZ;
          default -> true;
        };
  }

  /**
   * Whether it may go unseen without some evidence. Where there is no CSDS, counters show a NACK.
   */
  boolean isHiddenWithout(Collection<String> evidence, boolean hasCsds) {
    if (!hasCsds && kind.name().startsWith("REFUSED")) {
      return evidence.stream().anyMatch(Pattern.compile("update_(rejected|success)").asPredicate());
    }
    return !kind.witnesses.isEmpty()
        && evidence.stream().anyMatch(Pattern.compile(kind.witnesses).asPredicate());
  }

  @Override
  public String toString() {
    return kind + " " + type.word();
  }
}

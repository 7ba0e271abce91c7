package dev.afterack.model.inventory;

import dev.afterack.model.Word;
import org.jspecify.annotations.Nullable;

/**
 * A Wasm plugin on one proxy.
 *
 * @param users the resources whose contents hold it
 * @param vms the whole proxy's; null where Envoy does not show them
 */
public record PluginItem(
    Config config, State state, String reason, Users users, @Nullable VmCount vms) {

  /**
   * What its config says.
   *
   * @param name its own, else its filter's; may be empty
   * @param location a file's path, or a URL without credentials and query; empty for inline code
   * @param sha256 of a remote module, as configured; else empty
   */
  public record Config(
      String name,
      Kind kind,
      Source source,
      String location,
      String sha256,
      String vmId,
      OnFailure onFailure) {}

  /**
   * Instances of all the VMs of a proxy.
   *
   * @param expected the fewest that there would be if all plugins had loaded
   */
  public record VmCount(long counted, long expected) {}

  /** Whether its module runs, worst first. */
  public enum State implements Word {
    NOT_LOADED,
    CRASHED,
    /** The module that it was to replace still runs. */
    OUTDATED,
    /** The proxy has no fresh evidence. */
    UNKNOWN,
    UNVERIFIED,
    FETCHING,
    LOADED
  }

  /** What traffic passes through it. */
  public enum Kind implements Word {
    HTTP_FILTER,
    NETWORK_FILTER,
    /** An access logger, a stats sink or a service. */
    OTHER
  }

  /** Where its module comes from. */
  public enum Source implements Word {
    REMOTE,
    FILE,
    INLINE
  }

  /** Its failure policy. */
  public enum OnFailure implements Word {
    FAIL_CLOSED,
    FAIL_OPEN,
    FAIL_RELOAD
  }

  PluginItem unknown(String cause) {
    return new PluginItem(config, State.UNKNOWN, cause, users, null);
  }
}

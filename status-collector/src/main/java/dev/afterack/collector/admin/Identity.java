package dev.afterack.collector.admin;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.ServerInfo;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.PollFailure.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Tells one Envoy process from another, by when it started. The bootstrap's dump gives that
 * exactly; {@code /server_info} only gives bounds, on our clock.
 *
 * @param clockOrigin moves when the clock of the bounds is set
 */
record Identity(
    String nodeId,
    String version,
    Instant earliest,
    Instant latest,
    Duration uptime,
    Instant clockOrigin) {
  static CompletableFuture<Identity> read(Pages pages) {
    return Pages.either(
            Pages.either(fromDump(pages, AdminPaths.IDENTITY), () -> fromServerInfo(pages)),
            () -> fromDump(pages, AdminPaths.DUMP))
        .thenApply(identity -> identity.orElseThrow(() -> whyNone(pages)));
  }

  private static CompletableFuture<Optional<Identity>> fromDump(Pages pages, String path) {
    return pages
        .get(path, pages.parsers().configDump(Set.of()))
        .thenApply(dump -> dump.map(ConfigDump::bootstrap).flatMap(Identity::of));
  }

  private static Optional<Identity> of(ConfigDump.Bootstrap bootstrap) {
    return Optional.ofNullable(bootstrap.loadedAt())
        .map(
            at ->
                new Identity(
                    bootstrap.nodeId(), bootstrap.version(), at, at, Duration.ZERO, Instant.EPOCH));
  }

  private static CompletableFuture<Optional<Identity>> fromServerInfo(Pages pages) {
    Instant askedAt = Instant.now();
    return pages
        .get(AdminPaths.SERVER_INFO, pages.parsers().serverInfo())
        .thenApply(
            answer ->
                answer.map(
                    info ->
                        // Envoy subtracts two times that it has each cut to whole seconds.
                        new Identity(
                            info.nodeId(),
                            info.version(),
                            askedAt.minus(info.uptime()).minusSeconds(1),
                            Instant.now().minus(info.uptime()).plusSeconds(1),
                            info.uptime(),
                            Instant.now().minusNanos(System.nanoTime()))));
  }

  private static PollException whyNone(Pages pages) {
    int status = pages.refusal(AdminPaths.DUMP);
    if (pages.forbids(AdminPaths.DUMP)) {
      return new PollException(
          Cause.FORBIDDEN,
          ("%s answered %d to GET /config_dump and refused /server_info too. If admin.allow_paths"
                  + " is set, add {prefix: /config_dump}; otherwise check what stands in front of"
                  + " Envoy.")
              .formatted(pages.address(), status));
    }
    String what =
        status == 0
            ? "has no bootstrap in its answer"
            : "answered "
                + status
                + (status / 100 == 3 ? ", a redirect that is not followed," : "");
    return new PollException(
        Cause.NOT_ENVOY,
        pages.address() + " " + what + " to GET /config_dump. Is that Envoy's admin port?");
  }

  boolean continues(Identity earlier) {
    return nodeId.equals(earlier.nodeId)
        && uptime.compareTo(earlier.uptime) >= 0
        && (overlaps(earlier, Duration.ZERO)
            || overlaps(earlier, Duration.between(earlier.clockOrigin, clockOrigin)));
  }

  private boolean overlaps(Identity earlier, Duration clockStep) {
    return !earliest.isAfter(earlier.latest.plus(clockStep))
        && !latest.isBefore(earlier.earliest.plus(clockStep));
  }

  /** Reads what stays the same for the life of the process. */
  CompletableFuture<EnvoyProcess> describe(Pages pages) {
    Supplier<AnswerParser<ConfigDump>> parser =
        () -> pages.parsers().configDump(EnumSet.of(ResourceType.PROXY));
    return Pages.either(
            pages.get(AdminPaths.BOOTSTRAP, parser.get()),
            () -> pages.get(AdminPaths.DUMP, parser.get()))
        .thenCompose(
            dump ->
                pages
                    .get(AdminPaths.SERVER_INFO, pages.parsers().serverInfo())
                    .thenApply(info -> process(dump.map(ConfigDump::bootstrap), info)));
  }

  /** {@code /server_info} wins, since flags can override the bootstrap's node. */
  private EnvoyProcess process(
      Optional<ConfigDump.Bootstrap> bootstrap, Optional<ServerInfo> info) {
    return new EnvoyProcess(
        given(info.map(ServerInfo::nodeId)).orElse(nodeId),
        given(info.map(ServerInfo::nodeCluster))
            .or(() -> bootstrap.map(ConfigDump.Bootstrap::nodeCluster))
            .orElse(""),
        given(info.map(ServerInfo::version)).orElse(version),
        bootstrap.map(ConfigDump.Bootstrap::loadedAt).orElse(earliest),
        info.map(ServerInfo::concurrency).orElse(0),
        info.map(ServerInfo::drainTime).orElse(null),
        info.map(ServerInfo::restartEpoch).orElse(0),
        bootstrap.map(ConfigDump.Bootstrap::content).orElse(null));
  }

  private static Optional<String> given(Optional<String> text) {
    return text.filter(value -> !value.isEmpty());
  }
}

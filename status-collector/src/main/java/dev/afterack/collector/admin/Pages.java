package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.model.evidence.PollFailure.Cause;
import dev.afterack.model.evidence.ServerState;
import io.netty.handler.codec.DateFormatter;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks one Envoy for pages, and remembers which requests it refuses. */
final class Pages {
  private static final String NO_SUCH_SECTION = "could not be successfully applied to any configs";
  private static final ConfigDump NOTHING = new ConfigDump(Map.of(), List.of(), null);

  private final AdminConnection connection;
  private final AdminParsers parsers;
  private final Map<String, Integer> refusals = new HashMap<>();
  private long lastBytes;
  private @Nullable String lastDate;

  Pages(AdminConnection connection, AdminParsers parsers) {
    this.connection = connection;
    this.parsers = parsers;
  }

  AdminAddress address() {
    return connection.address();
  }

  AdminParsers parsers() {
    return parsers;
  }

  /** Empty if Envoy refuses it. It is then not asked again until {@link #forgetRefusals}. */
  <T> CompletableFuture<Optional<T>> get(String path, AnswerParser<T> parser) {
    return ask(path, parser, answer -> null);
  }

  /** For a request that names resources: a refusal says nothing about the next one. */
  <T> CompletableFuture<Optional<T>> getOnce(String path, AnswerParser<T> parser) {
    return get(path, parser).whenComplete((body, error) -> refusals.remove(path));
  }

  /** Envoy has no section for a type until it is used, and then refuses the section's mask. */
  CompletableFuture<Optional<ConfigDump>> section(Part part) {
    return ask(
        AdminPaths.section(part),
        parsers.configDump(EnumSet.of(part.type())),
        answer ->
            answer.status() == 400 && answer.refusal().contains(NO_SUCH_SECTION) ? NOTHING : null);
  }

  CompletableFuture<Optional<ServerState>> ready() {
    return ask(
            AdminPaths.READY,
            parsers.ready(),
            answer -> answer.status() == 503 ? stateIn(answer.refusal()) : null)
        .thenApply(state -> state.filter(known -> known != ServerState.UNKNOWN));
  }

  private ServerState stateIn(String body) {
    AnswerParser<ServerState> parser = parsers.ready();
    byte[] bytes = body.getBytes(UTF_8);
    parser.feed(bytes, 0, bytes.length);
    return parser.finish();
  }

  private <T> CompletableFuture<Optional<T>> ask(
      String path, AnswerParser<T> parser, Function<Answer<T>, @Nullable T> despiteStatus) {
    if (refusals.containsKey(path)) {
      return completedFuture(Optional.empty());
    }
    return connection
        .get(path, parser)
        .thenApply(
            answer -> {
              lastBytes = answer.bytes();
              lastDate = answer.date();
              T body = answer.body() != null ? answer.body() : despiteStatus.apply(answer);
              if (body == null) {
                noteRefusal(path, answer.status());
              }
              return Optional.ofNullable(body);
            });
  }

  private void noteRefusal(String path, int status) {
    if (status >= 500 || status == 408 || status == 429) {
      // Such trouble passes, so it must not be taken for a page that is off limits.
      throw new PollException(
          status == 500 ? Cause.BAD_ANSWER : Cause.UNREACHABLE,
          "%s answered %d to GET %s.".formatted(address(), status, AdminPaths.page(path)),
          status == 429);
    }
    refusals.put(path, status);
  }

  /** The status that a request was refused with; 0 if it was not. */
  int refusal(String path) {
    return refusals.getOrDefault(path, 0);
  }

  boolean forbids(String path) {
    return refusal(path) == 401 || refusal(path) == 403;
  }

  /** Stops asking for what an old Envoy answers as if there were no query. */
  void avoid(String path) {
    refusals.put(path, 400);
  }

  void forgetRefusals() {
    refusals.clear();
  }

  /** The size of the latest answer. */
  long lastBytes() {
    return lastBytes;
  }

  /** How far the date of the latest answer is ahead of our clock; zero if it has none. */
  Duration clockLead() {
    Date date = lastDate == null ? null : DateFormatter.parseHttpDate(lastDate);
    return date == null ? Duration.ZERO : Duration.between(Instant.now(), date.toInstant());
  }

  static <T> CompletableFuture<Optional<T>> either(
      CompletableFuture<Optional<T>> first, Supplier<CompletableFuture<Optional<T>>> otherwise) {
    return first.thenCompose(found -> found.isPresent() ? first : otherwise.get());
  }
}

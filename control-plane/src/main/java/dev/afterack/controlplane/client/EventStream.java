package dev.afterack.controlplane.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection's server-sent events. It reads only a line ahead of its caller. */
final class EventStream implements AutoCloseable {
  /** A heartbeat has an empty name and no data. */
  record Event(String name, @Nullable String id, String data) {}

  private final Endpoint endpoint;
  private final HttpRequest request;
  private final Duration silenceLimit;
  private final CompletableFuture<Flow.Subscription> demand = new CompletableFuture<>();
  private final CompletableFuture<HttpResponse<String>> exchange;

  /** Each gives a line, or throws why there are no more. */
  private final BlockingQueue<Supplier<String>> lines = new LinkedBlockingQueue<>();

  EventStream(
      Endpoint endpoint, Parameters filters, @Nullable String position, Duration silenceLimit) {
    this.endpoint = endpoint;
    this.silenceLimit = silenceLimit;
    var builder = endpoint.request("/api/v1/events", filters).header("Accept", "text/event-stream");
    request = (position == null ? builder : builder.header("Last-Event-ID", position)).build();
    exchange = endpoint.send(request, this::bodyOf);
    var unused =
        exchange.whenComplete(
            (response, failure) ->
                end(
                    failure != null
                        ? endpoint.unreachable(request, failure)
                        : demand.isDone()
                            ? endpoint.problem(request, 0, "the event stream ended")
                            : endpoint.refused(request, response.statusCode(), response.body())));
  }

  /** Throws {@link AfterackException} when the stream ends. Half an event is never returned. */
  Event next() throws InterruptedException {
    String name = "";
    String id = null;
    var data = new StringJoiner("\n");
    for (String line = nextLine(); !line.isEmpty(); line = nextLine()) {
      int colon = line.indexOf(':');
      String value =
          colon < 0 ? "" : line.substring(line.startsWith(" ", colon + 1) ? colon + 2 : colon + 1);
      switch (colon < 0 ? line : line.substring(0, colon)) {
        case "event" -> name = value;
        case "id" -> id = value;
        case "data" -> data.add(value);
        default -> {}
      }
    }
    return new Event(name, id, data.toString());
  }

  @Override
  public void close() {
    var unused = demand.thenAccept(Flow.Subscription::cancel);
    exchange.cancel(true);
    end(endpoint.problem(request, 0, "the event stream was closed"));
  }

  private String nextLine() throws InterruptedException {
    Supplier<String> next = lines.poll(silenceLimit.toMillis(), TimeUnit.MILLISECONDS);
    if (next == null) {
      throw endpoint.problem(request, 0, "silent for " + silenceLimit.toMillis() + "ms");
    }
    String line = next.get();
    demand.join().request(1);
    return line;
  }

  private void end(AfterackException why) {
    lines.add(
        () -> {
          throw why;
        });
  }

  private BodySubscriber<String> bodyOf(HttpResponse.ResponseInfo head) {
    boolean isStream =
        head.statusCode() == 200
            && head.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream");
    return isStream
        ? BodySubscribers.fromLineSubscriber(new LineReader(), reader -> "", UTF_8, null)
        : BodySubscribers.ofString(UTF_8);
  }

  /** The exchange reports the end, however it comes. */
  private final class LineReader implements Flow.Subscriber<String> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      demand.complete(subscription);
      subscription.request(1);
    }

    @Override
    public void onNext(String line) {
      lines.add(() -> line);
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}
  }
}

package dev.afterack.controlplane.client;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A running subscription. It reconnects by itself and resumes where it was, until it is closed. */
public final class TransitionFeed implements AutoCloseable {
  static final Logger LOG = Logger.getLogger(TransitionFeed.class.getName());

  private interface ListenerCall {
    void make() throws Exception;
  }

  private final Endpoint endpoint;
  private final Parameters filters;
  private final TransitionListener listener;
  private final Duration silenceLimit;
  private final Thread thread = new Thread(this::run, "afterack-transitions");
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Backoff reconnects = new Backoff();
  private volatile @Nullable String position;
  private volatile @Nullable EventStream stream;
  private boolean outageTold;

  private TransitionFeed(
      Endpoint endpoint, Transitions wanted, TransitionListener listener, Duration silenceLimit) {
    this.endpoint = endpoint;
    this.filters = wanted.filters;
    this.position = wanted.position;
    this.listener = listener;
    this.silenceLimit = silenceLimit;
  }

  static TransitionFeed start(
      Endpoint endpoint, Transitions wanted, TransitionListener listener, Duration silenceLimit) {
    var feed = new TransitionFeed(endpoint, wanted, listener, silenceLimit);
    feed.thread.setDaemon(true);
    feed.thread.start();
    return feed;
  }

  /**
   * Completes once Afterack has answered; nothing that happens later is missed. If that first
   * answer is a refusal, such as of the token or a filter, this fails with {@link
   * AfterackException} and the feed ends.
   */
  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  /** Where to {@linkplain Transitions#after resume}; null if nowhere is known yet. */
  public @Nullable String position() {
    return position;
  }

  /** Disconnects, and waits for a call of the listener that is under way. None follows. */
  @Override
  public void close() {
    closed.complete(null);
    EventStream open = stream;
    if (open != null) {
      open.close();
    }
    if (!Thread.currentThread().equals(thread)) {
      Uninterruptibles.joinUninterruptibly(thread);
    }
  }

  private void run() {
    try {
      while (!closed.isDone()) {
        try {
          read();
        } catch (AfterackException e) {
          recoverFrom(e);
        }
      }
    } catch (CancellationException | InterruptedException e) {
      LOG.log(Level.FINE, "The feed was closed", e);
    } finally {
      ready.cancel(false);
    }
  }

  private void read() throws InterruptedException {
    try (var open = new EventStream(endpoint, filters, position, silenceLimit)) {
      stream = open;
      while (!closed.isDone()) {
        handle(open.next());
      }
    }
  }

  private void recoverFrom(AfterackException failure) {
    // Later refusals pass: a token is being rotated, or a gateway has lost its route for a while.
    if (!failure.isTemporary() && !ready.isDone()) {
      LOG.severe(failure.getMessage() + "; the feed has ended");
      closed.complete(null);
      ready.completeExceptionally(failure);
      return;
    }
    if (!outageTold) {
      outageTold = true;
      insist(() -> listener.onDisconnected(failure));
    }
    pause(reconnects);
  }

  private void handle(EventStream.Event event) {
    switch (event.name()) {
      case "", "message" -> deliver(event);
      case "gap" -> insist(() -> listener.onGap(reasonIn(event.data())));
      default -> {}
    }
    String id = event.id();
    if (id != null && !id.equals(position)) {
      position = id;
      insist(() -> listener.onPosition(id));
    }
    if (event.name().equals("ready")) {
      outageTold = false;
      ready.complete(null);
    } else if (!outageTold) {
      // Not at the greeting, or a server that greets and hangs up would be hammered.
      reconnects.reset();
    }
  }

  private void deliver(EventStream.Event event) {
    if (event.data().isEmpty()) {
      return;
    }
    Transition transition;
    try {
      transition = Transition.from(JsonObject.parse(event.data()));
    } catch (IllegalArgumentException e) {
      insist(() -> listener.onGap("Event " + event.id() + " cannot be read: " + e.getMessage()));
      return;
    }
    insist(() -> listener.onTransition(transition));
  }

  private static String reasonIn(String data) {
    try {
      JsonObject gap = JsonObject.parse(data);
      return gap.text(gap.textOrNull("message") == null ? "reason" : "message");
    } catch (IllegalArgumentException e) {
      return "Afterack gave no reason.";
    }
  }

  /** Returns once the call has, and throws {@link CancellationException} if closed before that. */
  private void insist(ListenerCall call) {
    var retries = new Backoff();
    for (Level level = Level.WARNING; !closed.isDone(); level = Level.FINE) {
      try {
        call.make();
        return;
      } catch (Exception | Error e) {
        LOG.log(level, "The listener threw, and will be called again until it returns", e);
        pause(retries);
      } finally {
        // An interrupt that the listener left behind must not end the feed.
        Thread.interrupted();
      }
    }
    throw new CancellationException();
  }

  private void pause(Backoff backoff) {
    closed.copy().completeOnTimeout(null, backoff.nextMillis(), TimeUnit.MILLISECONDS).join();
  }
}

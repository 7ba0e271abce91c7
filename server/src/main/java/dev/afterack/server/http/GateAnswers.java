package dev.afterack.server.http;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.afterack.model.Proxy;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.server.fleet.FleetView;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers gates that do not wait. An answer about one proxy is kept until that proxy is assessed
 * again or time could change it, so that asking again costs nothing for each resource.
 */
final class GateAnswers {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int CHARACTERS_PER_ENTRY = 500;

  private record Asked(String gate, Map<String, List<String>> parameters) {
    Asked(GateRequest request) {
      this(request.name(), request.query().all());
    }
  }

  private record Kept(WeakReference<Proxy> proxy, GateAnswer answer, Instant from, Instant until) {}

  private final FleetView view;
  private final Cache<Asked, Kept> kept =
      CacheBuilder.newBuilder()
          .maximumWeight(MAX_CHARACTERS)
          .weigher(
              (Asked asked, Kept one) ->
                  CHARACTERS_PER_ENTRY + asked.toString().length() + one.answer().reason().length())
          .build();

  GateAnswers(FleetView view) {
    this.view = view;
  }

  /** Null if it has to be decided. Quick enough for the event loop. */
  @SuppressWarnings("ReferenceEquality") // Each assessment is shown as a new object.
  @Nullable GateAnswer recall(GateRequest request, Instant now) {
    Kept one = kept.getIfPresent(new Asked(request));
    if (one == null || now.isBefore(one.from()) || !now.isBefore(one.until())) {
      return null;
    }
    Proxy proxy = request.soleSubject(view);
    return proxy != null && proxy == one.proxy().get() && !view.isClockInDoubt()
        ? one.answer()
        : null;
  }

  @SuppressWarnings("ReferenceEquality") // As above.
  GateAnswer decide(GateRequest request, Instant now, Instant arrivedAt) {
    Proxy proxy = request.soleSubject(view);
    GateAnswer answer = request.decide(view, now, arrivedAt);
    if (proxy != null && proxy == request.soleSubject(view)) {
      Instant freshUntil = proxy.assessment().freshUntil();
      Instant passesAt = answer.passesAt();
      Instant until = passesAt != null && passesAt.isBefore(freshUntil) ? passesAt : freshUntil;
      kept.put(new Asked(request), new Kept(new WeakReference<>(proxy), answer, now, until));
    }
    return answer;
  }
}

package dev.afterack.controlplane;

import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The open streams of every discovery server that is followed. */
final class OpenStreams {
  // A ConfigWatcher is not told the stream, but the server calls it on the thread that has just
  // run the request callbacks.
  private static final ThreadLocal<WeakReference<TypeLedger>> LAST_REQUESTED = new ThreadLocal<>();

  private final Set<XdsStream> streams = ConcurrentHashMap.newKeySet();
  private final AtomicLong ticks = new AtomicLong();

  XdsStream open(String defaultTypeUrl) {
    XdsStream stream = new XdsStream(defaultTypeUrl, ticks.incrementAndGet());
    streams.add(stream);
    return stream;
  }

  void close(XdsStream stream) {
    streams.remove(stream);
  }

  void heard(XdsStream stream, TypeLedger ledger) {
    stream.heardAt = ticks.incrementAndGet();
    LAST_REQUESTED.set(new WeakReference<>(ledger));
  }

  /** The ledger of the request that this thread is handling; once for each request. */
  @Nullable TypeLedger takeRequested() {
    WeakReference<TypeLedger> ledger = LAST_REQUESTED.get();
    LAST_REQUESTED.remove();
    return ledger == null ? null : ledger.get();
  }

  List<XdsStream> newestFirst() {
    return streams.stream()
        .sorted(Comparator.comparingLong((XdsStream stream) -> stream.openedAt).reversed())
        .toList();
  }
}

package dev.afterack.collector.admin;

import dev.afterack.collector.wire.Footprint;
import dev.afterack.collector.wire.MalformedAnswerException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The share of the heap for all the answers that are being read. When it is full the largest is
 * given up, so that targets which send without end cost no other its poll. Thread-safe.
 */
final class AnswerRoom {
  /** Space is taken in steps of this size, so the usual small answer takes no lock. */
  private static final long STEP_BYTES = 128 << 10;

  private final long capacity;
  private final Set<Place> places = new HashSet<>();
  private volatile long taken;

  AnswerRoom(long capacity) {
    this.capacity = capacity;
  }

  /** {@code onEviction} runs on any thread, and must not block. */
  Place enter(Consumer<MalformedAnswerException> onEviction) {
    return new Place(onEviction);
  }

  boolean isCrowded() {
    return taken > capacity / 4;
  }

  private MalformedAnswerException full() {
    return new MalformedAnswerException(
        "it is the largest of the answers being read, which together need more than %d MiB. If Envoy's config is that large, give Afterack more memory"
            .formatted(capacity >> 20));
  }

  /** One answer's part of the room. */
  final class Place implements Footprint {
    private final Consumer<MalformedAnswerException> onEviction;
    private final AtomicLong used = new AtomicLong();
    private volatile long granted;
    private volatile boolean left;

    private Place(Consumer<MalformedAnswerException> onEviction) {
      this.onEviction = onEviction;
    }

    @Override
    public void add(long bytes) {
      long beyond = used.addAndGet(bytes) - granted;
      if (!left && (beyond > STEP_BYTES || beyond < -STEP_BYTES)) {
        resize();
      }
      if (left && bytes > 0) {
        throw full();
      }
    }

    private void resize() {
      synchronized (AnswerRoom.this) {
        if (!left) {
          grant(used.get());
          places.add(this);
        }
        while (taken > capacity) {
          Place largest = Collections.max(places, Comparator.comparingLong(place -> place.granted));
          largest.leave();
          largest.onEviction.accept(full());
        }
      }
    }

    void leave() {
      synchronized (AnswerRoom.this) {
        left = true;
        grant(0);
        places.remove(this);
      }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written under the room's lock.
    private void grant(long bytes) {
      taken += bytes - granted;
      granted = bytes;
    }
  }
}

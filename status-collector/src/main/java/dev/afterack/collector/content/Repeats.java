package dev.afterack.collector.content;

import dev.afterack.model.content.Value;
import org.jspecify.annotations.Nullable;

/**
 * The strings lately read from one document. Its resources repeat most of theirs, which then take
 * memory once. Messages are never shared, since rules tell two equal ones apart by identity.
 *
 * <p>It holds raw text, so let it go with the document. Use it on one thread.
 */
public final class Repeats {
  private final Value.@Nullable Text[] recent = new Value.Text[1024];

  Value shared(String text) {
    int hash = text.hashCode();
    int slot = (hash ^ (hash >>> 10)) & (recent.length - 1);
    Value.Text known = recent[slot];
    if (known == null || known.text().hashCode() != hash || !known.text().equals(text)) {
      known = new Value.Text(text);
      recent[slot] = known;
    }
    return known;
  }
}

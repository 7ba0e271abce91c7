package dev.afterack.collector.istiod;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a {@code proxyID} that selects one proxy alone. istiod takes any connection whose id,
 * {@code NAME-NUMBER}, contains it: so {@code web-0.shop} may also select {@code old-web-0.shop}.
 */
final class ProxyIds {
  private final Listing listing;
  private final DebugPages pages;
  private @Nullable List<String> connections;

  ProxyIds(Listing listing, DebugPages pages) {
    this.listing = listing;
    this.pages = pages;
  }

  /** Empty if every candidate could select another connection. */
  Optional<String> of(String name) throws IstiodException, InterruptedException {
    String prefix = name + "-";
    if (listing.names().stream().filter(other -> (other + "-").contains(prefix)).count() == 1) {
      return Optional.of(prefix);
    }
    if (connections == null) {
      connections = pages.get(DebugPages.CONNECTIONS, "", Listing::connectionIds);
    }
    List<String> all = connections;
    List<String> own =
        all.stream().filter(id -> id.matches(Pattern.quote(prefix) + "[0-9]+")).toList();
    return own.size() == 1 && all.stream().filter(id -> id.contains(own.get(0))).count() == 1
        ? Optional.of(own.get(0))
        : Optional.empty();
  }
}

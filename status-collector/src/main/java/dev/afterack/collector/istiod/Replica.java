package dev.afterack.collector.istiod;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intent;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The two things that are asked of one istiod, and what is known from them. For one thread. */
final class Replica {
  private final DebugPages pages;
  private final DumpReader dumps;
  private final boolean dumpsAreOn;
  private final Map<String, ProxyRecord> proxies = new HashMap<>();
  private ProxyIds ids;

  Replica(DebugPages pages, DumpReader dumps, boolean dumpsAreOn) {
    this.pages = pages;
    this.dumps = dumps;
    this.dumpsAreOn = dumpsAreOn;
    this.ids = new ProxyIds(new Listing(Map.of(), List.of()), pages);
  }

  Collection<ProxyRecord> proxies() {
    return proxies.values();
  }

  /** Reads the sync status. The snapshot's nodes go by istiod's names for them. */
  CsdsSnapshot list(Instant now) throws IstiodException, InterruptedException {
    Listing listing = pages.get(DebugPages.SYNCZ, "", Listing::read);
    Multiset<String> names = HashMultiset.create(listing.names());
    ids = new ProxyIds(listing, pages);
    proxies.keySet().retainAll(listing.proxies().keySet());
    Map<String, Intent> nodes = new HashMap<>();
    for (Map.Entry<String, Map<ResourceType, TypeStatus>> entry : listing.proxies().entrySet()) {
      ProxyRecord proxy = proxies.computeIfAbsent(entry.getKey(), ProxyRecord::new);
      proxy.listed(entry.getValue(), isStillItsOwn(proxy, now));
      if (names.count(proxy.name) > 1) {
        proxy.forget();
      }
      nodes.put(proxy.name, proxy.intent(now, dumpsAreOn));
    }
    return new CsdsSnapshot(now, nodes);
  }

  /** A proxy with a like name may have connected between the last listing and the dump. */
  private boolean isStillItsOwn(ProxyRecord proxy, Instant now) throws InterruptedException {
    ProxyRecord.Dump dump = proxy.unconfirmed();
    try {
      return dump != null && ids.of(proxy.name).equals(Optional.of(dump.proxyId()));
    } catch (IstiodException e) {
      proxy.failed(String.valueOf(e.getMessage()), now);
      return false;
    }
  }

  /** Reads one proxy's contents, which count once the next listing has confirmed them. */
  void dump(ProxyRecord proxy, Instant now) throws InterruptedException {
    try {
      Optional<String> id = ids.of(proxy.name);
      if (id.isEmpty()) {
        proxy.failed(
            "istiod cannot be asked for this proxy alone while another connection has a like name.",
            now);
        return;
      }
      String query =
          "?include_eds=true&proxyID=" + URLEncoder.encode(id.get(), StandardCharsets.UTF_8);
      Map<ResourceKey, Content> contents = pages.get(DebugPages.CONFIG_DUMP, query, dumps::read);
      proxy.dumped(new ProxyRecord.Dump(id.get(), proxy.statuses(), contents), now);
    } catch (IstiodException e) {
      proxy.failed(String.valueOf(e.getMessage()), now);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      // Only the kind is told: the message may quote an answer that is not redacted yet.
      proxy.failed("istiod's config dump could not be read: " + e.getClass().getName(), now);
    }
  }
}

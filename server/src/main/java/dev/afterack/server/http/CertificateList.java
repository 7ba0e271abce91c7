package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.inventory.CertificateItem;
import dev.afterack.model.inventory.CertificateItem.Kind;
import dev.afterack.model.inventory.CertificateItem.Source;
import dev.afterack.model.inventory.CertificateItem.State;
import dev.afterack.model.inventory.Validity;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.http.Holdings.Holding;
import dev.afterack.server.http.Holdings.Row;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One answer about the fleet's certificates: mismatches first, then by expiry. */
final class CertificateList {
  private static final int MAX_CERTIFICATES = 3;
  private static final int MAX_NAMES = 3;
  private static final Comparator<Holding<CertificateItem>> BY_EXPIRY =
      Comparator.comparing(
          holding -> holding.item().lastToExpire().map(Certificate::notAfter).orElse(Instant.MAX));

  private final Query query;
  private final Instant now;
  private final CertificateSearch search;
  private final Holdings<CertificateItem, State> holdings;

  CertificateList(FleetView view, Query query, Instant now) {
    query.allow(
        "state",
        "validity",
        "kind",
        "source",
        "name",
        "q",
        "proxy",
        "selector",
        "by",
        "limit",
        "cursor");
    this.query = query;
    this.now = now;
    search = new CertificateSearch(query.one("q", Function.identity()).orElse(""));
    holdings =
        new Holdings<>(
            view,
            query,
            State.class,
            CertificateItem::state,
            assessment -> assessment.inventory().certificates(),
            item -> Pages.rank(item.kind()) + Pages.rank(item.source()) + item.name());
  }

  JsonNode answer() {
    Predicate<Holding<CertificateItem>> found = filter();
    List<Holding<CertificateItem>> all = holdings.copies(found);
    ObjectNode json = holdings.overview(all);
    ObjectNode validities = json.putObject("validities");
    for (Validity validity : Validity.values()) {
      validities.put(validity.word(), all.stream().filter(isIn(Set.of(validity))).count());
    }
    Predicate<Holding<CertificateItem>> wanted = found.and(holdings.stateFilter());
    if (query.has("validity")) {
      wanted = wanted.and(isIn(query.anyOf("validity", Validity.class)));
    }
    return json.setAll(Pages.of(query, holdings.rows(wanted), CertificateList::sortKey, this::row));
  }

  private Predicate<Holding<CertificateItem>> filter() {
    Set<Kind> kinds = query.anyOf("kind", Kind.class);
    Set<Source> sources = query.anyOf("source", Source.class);
    String name = query.one("name", Function.identity()).orElse(null);
    Predicate<String> text = query.search();
    return holding -> {
      CertificateItem item = holding.item();
      return kinds.contains(item.kind())
          && sources.contains(item.source())
          && (name == null || name.equals(item.name()))
          && (text.test(item.name())
              || text.test(holding.proxy())
              || item.loaded().stream().anyMatch(search)
              || item.delivered().stream().anyMatch(search));
    };
  }

  private Predicate<Holding<CertificateItem>> isIn(Set<Validity> validities) {
    return holding ->
        holding
            .item()
            .lastToExpire()
            .filter(last -> validities.contains(Validity.of(last, now)))
            .isPresent();
  }

  private static Holding<CertificateItem> worst(Row<CertificateItem> row) {
    return Collections.min(
        row.holdings(),
        Comparator.<Holding<CertificateItem>, State>comparing(each -> each.item().state())
            .thenComparing(BY_EXPIRY));
  }

  private static String sortKey(Row<CertificateItem> row) {
    boolean fault = row.holdings().stream().anyMatch(each -> each.item().state().isFault());
    String expiry =
        Collections.min(row.holdings(), BY_EXPIRY)
            .item()
            .lastToExpire()
            .map(last -> Json.time(last.notAfter()))
            .orElse("~");
    return (fault ? "A" : "B") + expiry + row.id();
  }

  private JsonNode row(Row<CertificateItem> row) {
    Holding<CertificateItem> worst = worst(row);
    CertificateItem item = worst.item();
    ObjectNode json =
        Json.object()
            .put("name", item.name())
            .put("source", item.source().word())
            .put("kind", item.kind().word());
    json.set("resource", ProxyJson.key(item.resource(), worst.proxy()));
    json.setAll(holdings.counts(row));
    json.put(
        "variantCount",
        row.holdings().stream()
            .map(each -> each.item().loaded())
            .filter(loaded -> !loaded.isEmpty())
            .map(CertificateList::identity)
            .distinct()
            .count());
    ObjectNode shown = holdings.json(worst, item.reason(), item.users());
    shown
        .put("deliveredCount", item.delivered().size())
        .set("delivered", some(item.delivered(), item.loaded()));
    shown
        .put("loadedCount", item.loaded().size())
        .set("loaded", some(item.loaded(), item.delivered()));
    json.set("worst", shown);
    Holding<CertificateItem> first = Collections.min(row.holdings(), BY_EXPIRY);
    return json.set(
        "firstToExpire",
        first
            .item()
            .lastToExpire()
            .<JsonNode>map(
                last ->
                    Json.object().put("proxy", first.proxy()).set("certificate", certificate(last)))
            .orElse(json.nullNode()));
  }

  /** Without the fingerprint, which the dump gives and {@code /certs} does not. */
  private static Set<String> identity(List<Certificate> certificates) {
    return certificates.stream()
        .map(each -> each.serial() + " " + each.notAfter())
        .collect(Collectors.toSet());
  }

  /** Of a bundle, first what was searched for, then what the other side lacks. */
  private JsonNode some(List<Certificate> certificates, List<Certificate> otherSide) {
    Set<String> shared = otherSide.stream().map(Certificate::serial).collect(Collectors.toSet());
    return Json.array(
        certificates.stream()
            .sorted(
                Comparator.<Certificate, Boolean>comparing(each -> !search.test(each))
                    .thenComparing(each -> shared.contains(each.serial()))
                    .thenComparing(Certificate::notAfter, Comparator.reverseOrder()))
            .limit(MAX_CERTIFICATES)
            .toList(),
        this::certificate);
  }

  private JsonNode certificate(Certificate certificate) {
    ObjectNode json =
        Json.object()
            .put("serial", certificate.serial())
            .put("notBefore", Json.time(certificate.notBefore()))
            .put("notAfter", Json.time(certificate.notAfter()))
            .put("validity", Validity.of(certificate, now).word())
            .put("nameCount", certificate.names().size());
    certificate.names().stream()
        .sorted(Comparator.comparing(query.search().negate()::test))
        .limit(MAX_NAMES)
        .forEach(json.putArray("names")::add);
    return json;
  }
}

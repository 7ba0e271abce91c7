package dev.afterack.server.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Assessment;
import dev.afterack.model.Selector;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import dev.afterack.model.inventory.Users;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the fleet holds of one sort, as rows: one for each name, or for each name and proxy. */
final class Holdings<T, S extends Enum<S> & Word> {
  /** How rows are formed. */
  enum By implements Word {
    NAME,
    PROXY
  }

  record Holding<T>(String proxy, @Nullable Instant evidenceAt, T item) {}

  /**
   * The holdings of one name that pass the filters.
   *
   * @param id unique, and the same from one request to the next
   * @param holders how many proxies have that name, whatever the filters on state and text
   */
  record Row<T>(String id, List<Holding<T>> holdings, long holders) {}

  private final Query query;
  private final Class<S> states;
  private final Function<T, S> stateOf;
  private final List<Watched> selected;
  private final Map<String, List<Holding<T>>> byName = new HashMap<>();

  Holdings(
      FleetView view,
      Query query,
      Class<S> states,
      Function<T, S> stateOf,
      Function<Assessment, List<T>> itemsOf,
      Function<T, String> idOf) {
    this.query = query;
    this.states = states;
    this.stateOf = stateOf;
    Selector selector = query.selector();
    String id = query.one("proxy", Function.identity()).orElse(null);
    selected =
        view.all().stream()
            .filter(
                each ->
                    (id == null || id.equals(each.id())) && selector.matches(each.proxy().labels()))
            .toList();
    for (Watched watched : selected) {
      for (T item : itemsOf.apply(watched.assessment())) {
        byName
            .computeIfAbsent(idOf.apply(item), key -> new ArrayList<>())
            .add(new Holding<>(watched.id(), watched.assessment().evidenceAt(), item));
      }
    }
  }

  List<Row<T>> rows(Predicate<Holding<T>> filter) {
    By by = query.one("by", text -> Word.parse(By.class, text)).orElse(By.NAME);
    List<Row<T>> rows = new ArrayList<>();
    byName.forEach(
        (id, all) -> {
          long holders = proxiesOf(all.stream());
          all.stream()
              .filter(filter)
              .collect(Collectors.groupingBy(each -> by == By.PROXY ? each.proxy() : ""))
              .forEach((proxy, some) -> rows.add(new Row<>(id + "\0" + proxy, some, holders)));
        });
    return rows;
  }

  Predicate<Holding<T>> stateFilter() {
    Set<S> wanted = query.anyOf("state", states);
    return holding -> wanted.contains(stateOf.apply(holding.item()));
  }

  /** One for each name on each proxy. */
  List<Holding<T>> copies(Predicate<Holding<T>> filter) {
    return byName.values().stream().flatMap(List::stream).filter(filter).toList();
  }

  /** What the list says of the fleet, given the copies before they are filtered by state. */
  ObjectNode overview(List<Holding<T>> copies) {
    long unknown =
        selected.stream().filter(each -> each.assessment().verdict() == Verdict.UNKNOWN).count();
    long unread =
        selected.stream()
            .map(Watched::assessment)
            .filter(each -> each.verdict() != Verdict.UNKNOWN && each.adminReadAt() == null)
            .count();
    ObjectNode json =
        Json.object()
            .put("proxies", selected.size())
            .put("unknownProxies", unknown)
            .put("proxiesWithoutAdmin", unread)
            .put("copies", copies.size());
    return json.set(
        "states",
        Json.counts(states.getEnumConstants(), copies, each -> stateOf.apply(each.item())));
  }

  /** The counts that every row has. */
  ObjectNode counts(Row<T> row) {
    ObjectNode json =
        Json.object()
            .put("proxyCount", proxiesOf(row.holdings().stream()))
            .put("holderCount", row.holders());
    ObjectNode counts = json.putObject("states");
    for (S state : states.getEnumConstants()) {
      counts.put(state.word(), proxiesOf(in(row, state)));
    }
    return json;
  }

  /** The fields that every holding has. */
  ObjectNode json(Holding<T> holding, String reason, Users users) {
    return Json.object()
        .put("proxy", holding.proxy())
        .put("evidenceAt", Json.time(holding.evidenceAt()))
        .put("state", stateOf.apply(holding.item()).word())
        .put("reason", reason)
        .put("userCount", users.count())
        .set("users", Json.array(users.first(), key -> ProxyJson.key(key, holding.proxy())));
  }

  private Stream<Holding<T>> in(Row<T> row, S state) {
    return row.holdings().stream().filter(each -> stateOf.apply(each.item()) == state);
  }

  private long proxiesOf(Stream<Holding<T>> holdings) {
    return holdings.map(Holding::proxy).distinct().count();
  }
}

package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.BiFunction;

/** Where the JSON routes under {@code /api/v1} are added. */
interface Api {
  /** Is given the query, and the values of the route's placeholders. */
  interface Answer extends BiFunction<Query, List<String>, JsonNode> {}

  /** A route that reads only memory. */
  void get(String route, Answer answer);

  /** A route that reads the store, and so waits apart from the others. */
  void getStored(String route, Answer answer);

  static void addAll(Api api, Backend backend) {
    OverviewApi.addTo(api, backend);
    ProxiesApi.addTo(api, backend);
    ResourcesApi.addTo(api, backend);
    ChainApi.addTo(api, backend);
    InventoryApi.addTo(api, backend);
    HistoryApi.addTo(api, backend);
    AlertsApi.addTo(api, () -> backend.operations().desk());
    OpenApi document = new OpenApi(backend.version());
    api.get("openapi.json", (query, path) -> document.document(query));
  }
}

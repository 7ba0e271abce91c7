package dev.afterack.samples.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.TestBedException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** A running Afterack, seen through its public HTTP API. */
public final class AfterackApi {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Client client;

  public AfterackApi(URI uri) {
    client = new Client(new Address(uri.getHost(), uri.getPort()));
  }

  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public Reply get(String path) {
    return client.get(path);
  }

  /** All pages of a list. */
  public List<JsonNode> items(String path) {
    List<JsonNode> items = new ArrayList<>();
    String cursor = "";
    do {
      String separator = path.contains("?") ? "&" : "?";
      String page = cursor.isEmpty() ? path : path + separator + "cursor=" + encode(cursor);
      JsonNode list = json(page, get(page), 200);
      list.path("items").forEach(items::add);
      cursor = list.path("next").asText("");
    } while (!cursor.isEmpty());
    return items;
  }

  /** What it says of each proxy at this moment. */
  public List<ProxyView> proxies() {
    return items("/api/v1/proxies").stream().map(json -> new ProxyView(this, json)).toList();
  }

  Gate trafficGate(String proxy) {
    String path = "/gates/traffic?proxy=" + encode(proxy);
    Reply reply = get(path);
    JsonNode json = json(path, reply, 503);
    return new Gate(reply.status(), json.path("status").asText(), json.path("reason").asText());
  }

  private static JsonNode json(String path, Reply reply, int alsoFine) {
    if (reply.status() != 200 && reply.status() != alsoFine) {
      throw new TestBedException("Afterack answered " + path + " with " + reply);
    }
    try {
      return JSON.readTree(reply.body());
    } catch (JsonProcessingException e) {
      throw new TestBedException("Afterack answered " + path + " with " + reply, e);
    }
  }
}

package dev.afterack.samples.testbed;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An Envoy's admin API. */
public final class Admin {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Address address;
  private final @Nullable Path socket;

  Admin(Address address, @Nullable Path socket) {
    this.address = address;
    this.socket = socket;
  }

  /** As Afterack's {@code --admin} takes it. */
  public String target() {
    return socket == null ? address.toString() : "unix:" + socket;
  }

  public Reply get(String path) {
    return send("GET", path);
  }

  public Reply post(String path) {
    return send("POST", path);
  }

  public JsonNode json(String path) {
    Reply reply = get(path);
    try {
      return JSON.readTree(reply.body());
    } catch (JsonProcessingException e) {
      throw new TestBedException(path + " gave " + reply + " (expected: JSON)", e);
    }
  }

  /** The value of a counter or gauge, or 0 if there is none. */
  public long stat(String name) {
    String filter = URLEncoder.encode("^" + Pattern.quote(name) + "$", StandardCharsets.UTF_8);
    return json("/stats?format=json&filter=" + filter).at("/stats/0/value").asLong();
  }

  private Reply send(String method, String path) {
    if (socket == null) {
      return new Client(address).send(method, path);
    }
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      var in = Channels.newInputStream(channel);
      var out = Channels.newOutputStream(channel);
      return new Connection(channel, in, out, "localhost", "").send(method, path);
    } catch (IOException e) {
      return Reply.none(e);
    }
  }
}

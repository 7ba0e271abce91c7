package dev.afterack.server.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Serves the dashboard from the class path. Vert.x's own static handler would look in the working
 * directory first, and needs a writable one to unpack into.
 */
record Dashboard(Backlog workers) {
  /** No segment begins with a dot, so none leads out of the directory. */
  static final String PATHS = "/|(?:/(?!api/|gates/|-/)[\\w-][\\w.-]*){1,4}\\.[a-z0-9]+";

  private static final String DIRECTORY = "/dev/afterack/webui";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "txt", "text/plain; charset=utf-8",
          "md", "text/plain; charset=utf-8",
          "json", "application/json",
          "svg", "image/svg+xml",
          "png", "image/png",
          "ico", "image/x-icon",
          "woff2", "font/woff2");

  void serve(RoutingContext context) {
    String asked = context.request().path();
    String path = asked.equals("/") ? "/index.html" : asked;
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    if (type == null) {
      context.next();
      return;
    }
    workers
        .run(() -> read(path))
        .onSuccess(bytes -> send(context, type, bytes))
        .onFailure(context::fail);
  }

  private static byte[] read(String path) throws IOException {
    try (InputStream in = Dashboard.class.getResourceAsStream(DIRECTORY + path)) {
      if (in == null) {
        throw HttpProblem.notFound("The dashboard has no file " + path + ".");
      }
      return in.readAllBytes();
    }
  }

  private static void send(RoutingContext context, String type, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    String tag = "W/\"" + Long.toHexString(checksum.getValue()) + "-" + bytes.length + "\"";
    HttpServerResponse response =
        context.response().putHeader("ETag", tag).putHeader("Cache-Control", "no-cache");
    if (tag.equals(context.request().getHeader("If-None-Match"))) {
      response.setStatusCode(304).end();
    } else {
      response.putHeader("Content-Type", type).end(Buffer.buffer(bytes));
    }
  }
}

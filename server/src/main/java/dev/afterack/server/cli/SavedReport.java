package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.collector.saved.SavedPage;
import dev.afterack.server.Terminal;
import dev.afterack.server.json.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code check} says about the files themselves. */
final class SavedReport {
  private static final ObjectMapper PLAIN = new ObjectMapper();
  private static final int MAX_LISTED = 10;

  private SavedReport() {}

  static JsonNode toJson(SavedPage page) {
    return Json.object()
        .put("file", page.file())
        .put("at", page.at().isEmpty() ? null : page.at())
        .put("kind", page.kind())
        .put("proxy", page.proxy())
        .put("envoyVersion", page.envoyVersion().isEmpty() ? null : page.envoyVersion())
        .set("counts", PLAIN.valueToTree(page.counts()));
  }

  static void print(SavedFiles files, PrintWriter out) {
    for (SavedPage page : files.pages()) {
      String heading =
          "Read "
              + page.file()
              + (page.at().isEmpty() ? "" : " at " + page.at())
              + ": "
              + page.kind()
              + (page.proxy() == null
                      || page.file().equals(page.proxy())
                      || files.proxies().size() == 1
                  ? ""
                  : " of " + page.proxy());
      out.println(Terminal.escape(heading));
      String counts = spelled(page.counts(), "; ");
      if (!counts.isEmpty()) {
        out.println("  " + Terminal.escape(counts));
      }
    }
    files.notes().forEach(note -> out.println(Terminal.escape(note)));
    out.println();
  }

  /** Leaves out what there is none of. */
  private static String spelled(Map<?, ?> counts, String separator) {
    List<String> parts = new ArrayList<>();
    counts.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          String text = spelled(value);
          if (!text.isEmpty() && (!text.equals("0") || name.contains("."))) {
            boolean isWords = separator.equals("; ") && !name.contains(".");
            parts.add((isWords ? name.replace('_', ' ') + ":" : name) + " " + text);
          }
        });
    return String.join(separator, separator.equals("; ") ? parts : firstOf(parts));
  }

  private static String spelled(Object value) {
    if (value instanceof Map<?, ?> map) {
      return spelled(map, ", ");
    }
    return value instanceof List<?> items
        ? String.join(", ", firstOf(items.stream().map(SavedReport::spelled).toList()))
        : String.valueOf(value);
  }

  private static List<String> firstOf(List<String> parts) {
    return parts.size() <= MAX_LISTED
        ? parts
        : Stream.concat(
                parts.stream().limit(MAX_LISTED),
                Stream.of("and " + (parts.size() - MAX_LISTED) + " more"))
            .toList();
  }
}

package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.Notification;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays a notification out for a phone. Only this class's own words and links are markup. */
final class SlackMessage {
  private static final int IN_FULL = 3;
  private static final int LISTED = 8;
  private static final int HEADER_BYTES = 150;
  private static final int TITLE_BYTES = 300;
  private static final int SENTENCE_BYTES = 900;
  private static final int LINK_BYTES = 1000;

  /** Invisible, and ends a mention or an address for whatever looks for one. */
  private static final String JOINER = "\u2060";

  private static final Pattern MENTION =
      Pattern.compile("(?i)@(?=here|channel|everyone|group|all)");
  private static final Pattern ADDRESS = Pattern.compile("[@#]|:(?=//)|\\.(?=\\p{L})");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MMM d HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  private SlackMessage() {}

  static ObjectNode withBlocks(Notification notification) {
    ObjectNode message = message(preview(notification));
    ArrayNode blocks = message.putArray("blocks");
    List<Alert> firing = notification.firing();
    String count =
        firing.size() > 1 && notification.resolved().isEmpty()
            ? ": " + Wording.problems(firing.size(), "")
            : "";
    blocks
        .addObject()
        .put("type", "header")
        .set(
            "text",
            plainText(
                escaped(
                    icon(notification) + " " + Wording.occasion(notification) + count,
                    HEADER_BYTES)));
    // What remains was told in full before; the news is what has resolved.
    int inFull =
        notification.reason() == Notification.Reason.RESOLVED
            ? 0
            : Math.min(IN_FULL, firing.size());
    firing.subList(0, inFull).forEach(alert -> addInFull(blocks, alert));
    addList(blocks, firing.isEmpty() ? "" : "Resolved:\n", notification.resolved());
    addList(
        blocks,
        inFull == 0 ? "Still firing:\n" : "Also firing:\n",
        firing.subList(inFull, firing.size()));
    String link = link(notification.link(), "Open the dashboard");
    if (!link.isEmpty()
        && (inFull != 1
            || notification.alerts().size() > 1
            || link(firing.get(0).link(), "").isEmpty())) {
      blocks.addObject().put("type", "section").set("text", markup(link));
    }
    return message;
  }

  /** The worst alert, without blocks. */
  static ObjectNode plain(Notification notification) {
    Alert worst = notification.alerts().get(0);
    String fix =
        worst.status() == Alert.Status.FIRING
            ? "\nFix: " + unlinked(worst.fix(), SENTENCE_BYTES)
            : "";
    return message(
        (preview(notification) + fix + "\n" + link(notification.link(), "Open the dashboard"))
            .strip());
  }

  private static ObjectNode message(String text) {
    return Json.object().put("text", text).put("unfurl_links", false).put("unfurl_media", false);
  }

  /** What a lock screen shows. */
  private static String preview(Notification notification) {
    Alert worst = notification.alerts().get(0);
    return icon(notification)
        + " "
        + Wording.occasion(notification)
        + ": "
        + unlinked(Wording.headline(notification), 2 * TITLE_BYTES)
        + (worst.status() == Alert.Status.FIRING
            ? "\n" + unlinked(worst.message(), SENTENCE_BYTES)
            : "");
  }

  private static void addInFull(ArrayNode blocks, Alert alert) {
    if (blocks.size() > 1) {
      blocks.addObject().put("type", "divider");
    }
    addSection(
        blocks,
        escaped(Wording.title(alert), SENTENCE_BYTES)
            + "\n\n"
            + escaped(alert.message(), SENTENCE_BYTES)
            + (alert.fix().isBlank() ? "" : "\n\nFix: " + escaped(alert.fix(), SENTENCE_BYTES)));
    String since =
        "<!date^%d^{date_short_pretty} {time}|%s>"
            .formatted(alert.startsAt().getEpochSecond(), TIME.format(alert.startsAt()));
    String link = link(alert.link(), "Open in Afterack");
    ArrayNode context = blocks.addObject().put("type", "context").putArray("elements");
    context.add(
        markup((link.isEmpty() ? "" : link + " · ") + alert.severity().word() + " since " + since));
    if (!alert.proxies().isEmpty()) {
      context.add(plainText(escaped("On " + Wording.proxies(alert), TITLE_BYTES)));
    }
  }

  private static void addList(ArrayNode blocks, String heading, List<Alert> alerts) {
    if (!alerts.isEmpty()) {
      String lines =
          alerts.stream()
              .limit(LISTED)
              .map(alert -> "• " + escaped(Wording.title(alert), TITLE_BYTES))
              .collect(Collectors.joining("\n"));
      addSection(
          blocks,
          heading
              + lines
              + (alerts.size() > LISTED ? "\nand " + (alerts.size() - LISTED) + " more" : ""));
    }
  }

  private static void addSection(ArrayNode blocks, String text) {
    blocks.addObject().put("type", "section").set("text", plainText(text));
  }

  private static String icon(Notification notification) {
    if (notification.status() == Alert.Status.RESOLVED) {
      return "✅";
    }
    return switch (notification.severity()) {
      case ERROR -> "🚨";
      case WARNING -> "⚠️";
      case INFO -> "ℹ️";
    };
  }

  private static ObjectNode plainText(String text) {
    return Json.object().put("type", "plain_text").put("text", text).put("emoji", false);
  }

  private static ObjectNode markup(String text) {
    return Json.object().put("type", "mrkdwn").put("text", text).put("verbatim", true);
  }

  /** Empty without an address, or with one so long that it would have to be cut. */
  private static String link(@Nullable String url, String label) {
    if (url == null) {
      return "";
    }
    String target =
        url.replace("&", "&amp;").replace("|", "%7C").replace("<", "%3C").replace(">", "%3E");
    return target.length() > LINK_BYTES ? "" : "<" + target + "|" + label + ">";
  }

  /** For the top-level text, where Slack turns anything like an address into a link. */
  private static String unlinked(String text, int maxBytes) {
    return Text.line(
        ADDRESS.matcher(text).replaceAll("$0" + JOINER), maxBytes, SlackMessage::entities);
  }

  private static String escaped(String text, int maxBytes) {
    return Text.line(
        MENTION.matcher(text).replaceAll("@" + JOINER), maxBytes, SlackMessage::entities);
  }

  private static String entities(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}

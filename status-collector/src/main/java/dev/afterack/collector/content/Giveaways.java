package dev.afterack.collector.content;

import static dev.afterack.model.content.Value.Redacted.PLACEHOLDER;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Secrets that show in a string itself, whatever field holds it. */
final class Giveaways {
  private static final String KEY_ARMOUR = "PRIVATE KEY-----";
  private static final Pattern KEY_BOUNDARY =
      Pattern.compile("-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----");

  /** The armour in base64, at each of the three offsets that it can have. */
  private static final List<String> ENCODED_ARMOUR =
      Stream.of(0, 1, 2)
          .map(skip -> KEY_ARMOUR.substring(skip, skip + 12).getBytes(US_ASCII))
          .map(Base64.getEncoder()::encodeToString)
          .toList();

  private static final Pattern BASE64_RUN = Pattern.compile("[A-Za-z0-9+/_=-]{16,}+");
  private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^\\s/?#\"]+(?=@)");
  private static final Pattern URL_OR_PATH =
      Pattern.compile("(?:(?<!xdstp)://|(?<![^\\s'\"=(])/)[^\\s\"]*+");
  private static final Pattern AUTHORIZATION =
      Pattern.compile("(?<=\\b[Bb]earer )(?=[A-Za-z._~+/-]{0,64}[0-9])[A-Za-z0-9._~+/=-]{8,}+");

  private Giveaways() {}

  static boolean holdsPrivateKey(String text) {
    return text.length() >= KEY_ARMOUR.length()
        && ((text.contains("PRIVATE KEY") && KEY_BOUNDARY.matcher(text).find())
            || holdsEncodedKey(text));
  }

  /** Whether it has a URI with user info or a query, or a bearer token. */
  static boolean holdsCredentials(String text) {
    return !withoutCredentials(text).equals(text);
  }

  static String withoutCredentials(String text) {
    String rest = text;
    if (rest.indexOf('@') >= 0) {
      rest = USER_INFO.matcher(rest).replaceAll(PLACEHOLDER);
    }
    if (rest.indexOf('?') >= 0) {
      rest =
          URL_OR_PATH
              .matcher(rest)
              .replaceAll(uri -> Matcher.quoteReplacement(withoutQuery(uri.group())));
    }
    return rest.contains("earer ") ? AUTHORIZATION.matcher(rest).replaceAll(PLACEHOLDER) : rest;
  }

  /** Removes PEM private keys, also where the text begins or ends inside one. */
  static String withoutPrivateKeys(String text) {
    StringBuilder out = new StringBuilder();
    Matcher boundary = KEY_BOUNDARY.matcher(text);
    int copied = 0;
    while (boundary.find(copied)) {
      if (boundary.group(1).equals("BEGIN")) {
        out.append(text, copied, boundary.start());
        int body = boundary.end();
        int quote = text.indexOf('"', body);
        int limit = quote < 0 ? text.length() : quote;
        copied = boundary.region(body, limit).find() && isEnd(boundary) ? boundary.end() : limit;
      } else {
        out.append(text, copied, Math.max(copied, text.lastIndexOf('"', boundary.start()) + 1));
        copied = boundary.end();
      }
      out.append(PLACEHOLDER);
    }
    String rest = out.append(text, copied, text.length()).toString();
    return holdsEncodedKey(rest)
        ? BASE64_RUN
            .matcher(rest)
            .replaceAll(run -> holdsEncodedKey(run.group()) ? PLACEHOLDER : run.group())
        : rest;
  }

  private static boolean isEnd(Matcher boundary) {
    return boundary.group(1).equals("END");
  }

  private static boolean holdsEncodedKey(String text) {
    for (String armour : ENCODED_ARMOUR) {
      if (text.contains(armour)) {
        return true;
      }
    }
    return false;
  }

  private static String withoutQuery(String uri) {
    int query = uri.indexOf('?') + 1;
    return query == 0 || query == uri.length() ? uri : uri.substring(0, query) + PLACEHOLDER;
  }
}

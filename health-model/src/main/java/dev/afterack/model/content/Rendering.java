package dev.afterack.model.content;

import java.util.HexFormat;

/** Spells a tree in one canonical way: for showing, for searching and for its digest. */
final class Rendering {
  private final StringBuilder out = new StringBuilder(256);
  private final boolean withFingerprints;

  private Rendering(boolean withFingerprints) {
    this.withFingerprints = withFingerprints;
  }

  static String of(Value value) {
    return new Rendering(false).append(value).out.toString();
  }

  static String forDigest(Value value) {
    return new Rendering(true).append(value).out.toString();
  }

  private Rendering append(Value value) {
    if (value instanceof Struct struct) {
      out.append('{');
      for (int i = 0; i < struct.size(); i++) {
        quote(struct.name(i));
        out.append(':');
        append(struct.value(i)).out.append(',');
      }
      close('}');
    } else if (value instanceof Value.Items) {
      out.append('[');
      for (Value item : value.items()) {
        append(item).out.append(',');
      }
      close(']');
    } else if (value instanceof Value.Text) {
      quote(value.text());
    } else if (withFingerprints && value instanceof Value.Redacted redacted) {
      out.append('#').append(redacted.fingerprint());
    } else {
      out.append(value);
    }
    return this;
  }

  private void close(char bracket) {
    if (out.charAt(out.length() - 1) == ',') {
      out.setLength(out.length() - 1);
    }
    out.append(bracket);
  }

  private static boolean isPlain(char c) {
    return c >= ' ' && c != '"' && c != '\\';
  }

  private void quote(String text) {
    out.append('"');
    int plain = 0;
    while (plain < text.length() && isPlain(text.charAt(plain))) {
      plain++;
    }
    out.append(plain == text.length() ? text : text.substring(0, plain));
    for (int i = plain; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (c < ' ') {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
  }
}

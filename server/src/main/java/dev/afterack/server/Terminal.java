package dev.afterack.server;

/** Makes text from a proxy safe to print. */
public final class Terminal {
  private Terminal() {}

  /** One line, in which whatever could steer a terminal or reorder the text is spelled out. */
  public static String escape(String text) {
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    out.append(c == '\n' ? "\\n" : String.format("\\u%04x", c));
                default -> out.appendCodePoint(c);
              }
            });
    return out.toString();
  }
}

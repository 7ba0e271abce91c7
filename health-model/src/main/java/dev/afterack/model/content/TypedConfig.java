package dev.afterack.model.content;

/**
 * An extension's config, whether it is written as a plain {@code Any} or as a TypedStruct.
 *
 * @param type the message name; empty if there is none
 */
public record TypedConfig(String type, Value fields) {

  public static TypedConfig of(Value any) {
    if (!isWrapped(any)) {
      return new TypedConfig(any.typeName(), any);
    }
    String url = any.get("type_url").text();
    return new TypedConfig(url.substring(url.lastIndexOf('/') + 1), any.get("value"));
  }

  static boolean isWrapped(Value any) {
    return any.get(Value.TYPE).text().endsWith(".TypedStruct");
  }
}

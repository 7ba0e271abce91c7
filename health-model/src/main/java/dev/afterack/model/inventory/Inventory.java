package dev.afterack.model.inventory;

import java.util.List;

/** One proxy's certificates and Wasm plugins. What many resources share is listed once. */
public record Inventory(List<CertificateItem> certificates, List<PluginItem> plugins) {
  public static final Inventory EMPTY = new Inventory(List.of(), List.of());

  public Inventory {
    certificates = List.copyOf(certificates);
    plugins = List.copyOf(plugins);
  }

  /** What was last seen, none of which is proven any longer. */
  public Inventory withoutEvidence(String cause) {
    return new Inventory(
        certificates.stream().map(item -> item.unknown(cause)).toList(),
        plugins.stream().map(item -> item.unknown(cause)).toList());
  }
}

package dev.afterack.alerts;

import dev.afterack.model.ResourceType;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The dashboard's pages that messages link to. */
final class DashboardLinks {
  private DashboardLinks() {}

  static @Nullable String problems(AlertSettings settings) {
    String base = settings.dashboardUrl();
    return base == null ? null : base + (base.endsWith("/") ? "#/" : "/#/");
  }

  static @Nullable String of(AlertKey key, AlertSettings settings) {
    String problems = problems(settings);
    if (problems == null) {
      return null;
    }
    if (key.code().equals(Alert.PROXIES_UNKNOWN)) {
      return problems + "proxies?verdict=unknown";
    }
    if (key.code().equals(Alert.SOURCE_FAILING)) {
      return problems + "sources?ok=false";
    }
    String search =
        key.resource().type() == ResourceType.PROXY ? key.code() : key.resource().name();
    return problems + "?q=" + URLEncoder.encode(search, StandardCharsets.UTF_8);
  }
}

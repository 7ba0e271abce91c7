package dev.afterack.server.http;

import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.config.ReloadStatus;

/** What the HTTP routes need beyond the fleet and its history: alerts, and the config. */
public interface Operations {
  AlertDesk desk();

  ReloadStatus config();

  /** Whether the config allows {@code POST /-/reload}. */
  boolean reloadsOverHttp();

  /** Reads the config file again. Blocks. */
  ReloadStatus reload();
}

package dev.afterack.server.history;

import dev.afterack.model.Keepsake;

/** What was last stored about a source. */
public record StoredProxy(String proxyId, Keepsake keepsake) {}

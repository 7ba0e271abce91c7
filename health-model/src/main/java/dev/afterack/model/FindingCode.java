package dev.afterack.model;

/** The kinds of finding. Each has a section under its word in {@code docs/findings}. */
public enum FindingCode implements Word {
  CONFIG_REJECTED(Severity.ERROR),
  PARTLY_APPLIED(Severity.WARNING),
  CONFIG_STALE(Severity.ERROR),
  STUCK_WARMING(Severity.ERROR),
  LISTENER_DROPPED(Severity.ERROR),
  NEVER_CONFIGURED(Severity.ERROR),
  REFERENCE_MISSING(Severity.ERROR),
  OVERRIDE_INERT(Severity.WARNING),
  ROUTE_SHADOWED(Severity.WARNING),
  SNI_UNMATCHED(Severity.WARNING),
  NO_HEALTHY_ENDPOINTS(Severity.ERROR),
  SUBSET_EMPTY(Severity.ERROR),
  ENDPOINTS_UNREACHABLE(Severity.WARNING),
  ENDPOINTS_DEDUPLICATED(Severity.WARNING),
  SECRET_NOT_LOADED(Severity.ERROR),
  SECRET_ROTATION_FAILED(Severity.WARNING),
  SECRET_WATCH_IGNORED(Severity.WARNING),
  CERTIFICATE_EXPIRING(Severity.WARNING),
  CERTIFICATE_EXPIRED(Severity.ERROR),
  UPSTREAM_TLS_FAILING(Severity.ERROR),
  WASM_NOT_LOADED(Severity.ERROR),
  WASM_CRASHED(Severity.ERROR),
  WASM_OUTDATED(Severity.WARNING),
  WASM_RELOADING(Severity.WARNING),
  SCRIPT_FAILING(Severity.WARNING),
  AUTH_SERVICE_FAILING(Severity.ERROR),
  SERVICE_FAILING(Severity.WARNING),
  PROBE_MISMATCH(Severity.WARNING),
  CONTROL_PLANE_DISCONNECTED(Severity.WARNING),
  PROXY_UNREACHABLE(Severity.WARNING);

  private final Severity severity;

  FindingCode(Severity severity) {
    this.severity = severity;
  }

  /** The severity in the usual case; a rule may judge one instance milder or worse. */
  public Severity severity() {
    return severity;
  }

  /** The page that explains it, relative to the repository's root. */
  public String docs() {
    return "docs/findings/" + word() + ".md";
  }
}

package dev.afterack.collector.content;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * What may be shown at a place in a resource. It follows from the field names on the way there and
 * from nothing else, so it holds in extensions that we have never seen, and in quoted text.
 */
enum Scope {
  /** Readable, unless the value itself gives a secret away. */
  OPEN,
  /** A match condition: readable even where it looks like a credential. */
  LITERAL,
  /** A map whose keys are the user's own names, and so say nothing about their values. */
  NAMED,
  /** Headers, metadata or parameters that are sent on: their names show, their values do not. */
  SENT,
  /** Called a credential. Only what refers to one elsewhere shows, since rules follow that. */
  CREDENTIAL,
  /** Nothing shows but structure and types. */
  HIDDEN;

  private static final Set<String> ALWAYS_HIDDEN =
      words(
          "inline_string inline_bytes inline_code private_key password pkcs12 generic_secret"
              + " session_ticket_keys");
  private static final Set<String> HIDDEN_FIELDS =
      words(
          "auth_password auth_username downstream_auth_password downstream_auth_passwords"
              + " downstream_auth_username context_extensions credentials_data_source secret_data"
              + " users web_identity_token_data_source configuration plugin_config key_values"
              + " send http_body raw_value body_format body_format_override");
  private static final Set<String> HIDDEN_PATHS =
      words("private_key_provider.typed_config node.metadata");
  private static final Set<String> CONDITIONS =
      words(
          "match metadata_match envoy_lb envoy_transport_socket_match default_subset principals"
              + " permissions string_match exact_match prefix_match suffix_match contains_match"
              + " safe_regex_match exact prefix suffix contains regex");
  private static final Set<String> NAMED_MAPS =
      words(
          "typed_per_filter_config typed_extension_protocol_options filter_metadata providers"
              + " typed_filter_metadata requirement_map requires policies map source_codes"
              + " named_endpoints certificate_provider_instances");
  private static final Set<String> NAMES =
      words("name cluster cluster_name service_name route_config_name filename");
  private static final Set<String> SENT_WRAPPERS = words("header headers append entry record");
  private static final Set<String> SENT_NAMES =
      words("key name append_action action keep_empty_value remove remove_on_match");
  private static final Set<String> LEAVES_CREDENTIAL = words("sds_config typed_config");

  /** The one value in node metadata that rules read: it tells a sidecar from a gateway. */
  private static final String KUMA_PROXY_TYPE = "dataplane_proxy_type";

  private static final Pattern SENT_FIELD =
      Pattern.compile(
          "(headers|trailers|parameters|params)_to_(add|set|append)|initial_metadata$|mutations$"
              + "|^added_tlvs$");
  private static final Pattern CREDENTIAL_FIELD =
      Pattern.compile(
          "(^|_)(tokens?|passwords?|passwd|pwd|passphrase|secrets?|credentials?|authorization"
              + "|bearer|apikeys?|dsn|connection_string|access_key_id|key_pem"
              + "|(api|access|account|secret|private|json|license|signing|hmac|shared|encryption"
              + "|auth|app|client|master|subscription)_keys?)(_value|_base64|_b64)?$");
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-. ]");

  private static final int MAX_REMEMBERED_NAMES = 8192;
  private static final int MAX_REMEMBERED_LENGTH = 100;
  private static final Map<String, Field> KNOWN_FIELDS = new ConcurrentHashMap<>();

  /**
   * A field's name and what it implies.
   *
   * @param name in snake_case, however it was spelled
   * @param own the scope that it opens in an {@link #OPEN} message
   * @param hyphenated as header names are, and protobuf fields never
   */
  record Field(String name, Scope own, boolean hyphenated) {
    static final Field ROOT = new Field("", OPEN, false);

    static Field named(String spelling) {
      Field field = KNOWN_FIELDS.get(spelling);
      if (field == null) {
        String name = WORD_BREAK.matcher(spelling).replaceAll("_").toLowerCase(Locale.ROOT);
        field = new Field(name, scopeOf(name), spelling.indexOf('-') >= 0);
        if (KNOWN_FIELDS.size() < MAX_REMEMBERED_NAMES && name.length() < MAX_REMEMBERED_LENGTH) {
          KNOWN_FIELDS.put(spelling, field);
        }
      }
      return field;
    }

    /** Whether a string here names something, and so must stay as it is to be found again. */
    boolean refers() {
      return NAMES.contains(name);
    }

    boolean namesType() {
      return name.equals("@type") || name.equals("type_url");
    }
  }

  /** The scope of a field of the message that lies, in this scope, under {@code parent}. */
  Scope enter(Field parent, Field field) {
    String name = field.name();
    if (field.namesType()) {
      return LITERAL;
    }
    return switch (this) {
      case HIDDEN ->
          parent.name().equals("metadata") && name.equals(KUMA_PROXY_TYPE) ? OPEN : HIDDEN;
      case LITERAL -> {
        boolean hidden = ALWAYS_HIDDEN.contains(name);
        yield hidden ? HIDDEN : name.equals("typed_config") ? OPEN : LITERAL;
      }
      case NAMED -> field.own() == LITERAL && name.startsWith("envoy_") ? LITERAL : OPEN;
      case SENT -> {
        boolean wrapper = field.own() == SENT || SENT_WRAPPERS.contains(name);
        yield wrapper ? SENT : SENT_NAMES.contains(name) ? LITERAL : HIDDEN;
      }
      case CREDENTIAL -> {
        if (field.refers() || LEAVES_CREDENTIAL.contains(name)) {
          yield OPEN;
        }
        yield field.own() == HIDDEN || field.own() == SENT ? field.own() : CREDENTIAL;
      }
      case OPEN -> enterFromOpen(parent, field);
    };
  }

  /** Whether a string or number here is removed. */
  boolean hidesScalars() {
    return this == HIDDEN || this == CREDENTIAL || this == SENT;
  }

  private static Scope enterFromOpen(Field parent, Field field) {
    String above = parent.name();
    String name = field.name();
    if (above.endsWith("headers") || above.endsWith("header")) {
      // Header matchers live under these names too, but have no "value".
      if (name.equals("value") || field.hyphenated()) {
        return HIDDEN;
      }
    }
    if (name.equals("secrets") && above.equals("static_resources")) {
      return OPEN;
    }
    boolean dependsOnParent = name.equals("typed_config") || name.equals("metadata");
    return dependsOnParent && HIDDEN_PATHS.contains(above + "." + name) ? HIDDEN : field.own();
  }

  private static Scope scopeOf(String name) {
    if (ALWAYS_HIDDEN.contains(name) || HIDDEN_FIELDS.contains(name)) {
      return HIDDEN;
    }
    if (CONDITIONS.contains(name)) {
      return LITERAL;
    }
    if (NAMED_MAPS.contains(name)) {
      return NAMED;
    }
    if (SENT_FIELD.matcher(name).find()) {
      return SENT;
    }
    boolean tokenBucket = name.equals("max_tokens");
    return !tokenBucket && CREDENTIAL_FIELD.matcher(name).find() ? CREDENTIAL : OPEN;
  }

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}

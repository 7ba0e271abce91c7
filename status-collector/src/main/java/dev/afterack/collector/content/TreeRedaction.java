package dev.afterack.collector.content;

import static dev.afterack.model.content.Value.Redacted.PLACEHOLDER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.afterack.collector.content.Scope.Field;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Redacts a tree. What holds no secret is returned as it came, without a copy. */
final class TreeRedaction {
  private static final String ENCODED_PLACEHOLDER =
      Base64.getEncoder().encodeToString(PLACEHOLDER.getBytes(UTF_8));
  private static final Set<String> BYTES_FIELDS =
      Set.of("inline_bytes", "raw_value", "binary", "http_body");
  private static final Set<String> CERTIFICATE_FIELDS =
      Set.of("certificate_chain", "trusted_ca", "cert_chain", "root_certs", "trust_bundle");

  private TreeRedaction() {}

  static Value of(Value tree) {
    return redact(tree, Scope.OPEN, Field.ROOT);
  }

  private static Value redact(Value value, Scope scope, Field field) {
    if (value instanceof Struct struct) {
      return struct(struct, scope, field);
    }
    if (value instanceof Value.Items) {
      List<Value> items = new ArrayList<>(value.items().size());
      boolean changed = false;
      for (Value item : value.items()) {
        // Only a map has named entries: a list under the same name holds plain messages.
        Value redacted = redact(item, scope == Scope.NAMED ? Scope.OPEN : scope, field);
        changed |= redacted != item;
        items.add(redacted);
      }
      return changed ? new Value.Items(items) : value;
    }
    return isSecret(value, scope, field)
        ? hidden(bytes(value, BYTES_FIELDS.contains(field.name())))
        : value;
  }

  private static Value struct(Struct struct, Scope scope, Field parent) {
    Map<String, Value> changes = null;
    for (int i = 0; i < struct.size(); i++) {
      Value redacted = member(struct, scope, parent, struct.name(i), struct.value(i));
      if (redacted != struct.value(i)) {
        changes = changes == null ? new HashMap<>() : changes;
        changes.put(struct.name(i), redacted);
      }
    }
    if (changes == null) {
      return struct;
    }
    if (CERTIFICATE_FIELDS.contains(parent.name())) {
      listCertificates(struct, changes);
    }
    struct.forEach(changes::putIfAbsent);
    return Struct.of(changes);
  }

  private static Value member(Struct struct, Scope scope, Field parent, String name, Value value) {
    if (name.equals(Value.UNDECODED) && value instanceof Value.Flag) {
      return value;
    }
    if (name.equals(Value.CERTIFICATES) && CERTIFICATE_FIELDS.contains(parent.name())) {
      return value;
    }
    Field field = Field.named(name);
    if (name.equals("value")) {
      String type = struct.typeName();
      boolean encoded = type.equals("google.protobuf.BytesValue");
      // A bare string in an Any is some extension's whole config, in a format of its own.
      if (value instanceof Value.Text && (encoded || type.equals("google.protobuf.StringValue"))) {
        return hidden(bytes(value, encoded));
      }
      if (scope == Scope.OPEN
          && (namesCredential(struct, "key") || namesCredential(struct, "name"))) {
        return redact(value, Scope.CREDENTIAL, field);
      }
    }
    // A map of plain strings has no user-named messages, so its keys do count.
    Scope outer = scope == Scope.NAMED && !(value instanceof Struct) ? Scope.OPEN : scope;
    return redact(value, outer.enter(parent, field), outer == Scope.NAMED ? Field.ROOT : field);
  }

  private static boolean namesCredential(Struct pair, String label) {
    return pair.has(label) && Field.named(pair.get(label).text()).own().hidesScalars();
  }

  private static boolean isSecret(Value scalar, Scope scope, Field field) {
    if (scalar instanceof Value.Flag) {
      return scope == Scope.HIDDEN;
    }
    if (!(scalar instanceof Value.Text)) {
      return scalar instanceof Value.Numeral && scope.hidesScalars();
    }
    String text = scalar.text();
    if (scope.hidesScalars() || Giveaways.holdsPrivateKey(text)) {
      return true;
    }
    if (text.equals(PLACEHOLDER) || text.equals(ENCODED_PLACEHOLDER)) {
      return true;
    }
    return scope != Scope.LITERAL && !field.refers() && Giveaways.holdsCredentials(text);
  }

  private static void listCertificates(Struct dataSource, Map<String, Value> changes) {
    dataSource.forEach(
        (name, value) -> {
          String field = Field.named(name).name();
          boolean encoded = field.equals("inline_bytes");
          if (!(value instanceof Value.Text) || !(encoded || field.equals("inline_string"))) {
            return;
          }
          String pem = new String(bytes(value, encoded), ISO_8859_1);
          if (!pem.equals(PLACEHOLDER)) {
            Value certificates = PemCertificates.in(pem);
            changes.put(Value.CERTIFICATES, certificates);
            if (certificates.items().size() < PemCertificates.blocksBegunIn(pem)) {
              changes.put(Value.UNDECODED, new Value.Flag(true));
            }
          }
          if (pem.contains(PLACEHOLDER)) {
            // The sender took a stray key out, so these are not the bytes that the proxy has.
            changes.put(name, Value.Redacted.BY_SENDER);
          }
        });
  }

  private static Value hidden(byte[] secret) {
    String text = secret.length <= ENCODED_PLACEHOLDER.length() ? new String(secret, UTF_8) : "";
    return text.equals(PLACEHOLDER) || text.equals(ENCODED_PLACEHOLDER)
        ? Value.Redacted.BY_SENDER
        : new Value.Redacted(Hashing.sha256().hashBytes(secret).toString());
  }

  private static byte[] bytes(Value scalar, boolean encoded) {
    String text = scalar.text();
    try {
      return encoded
          ? Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'))
          : text.getBytes(UTF_8);
    } catch (IllegalArgumentException notBase64) {
      return text.getBytes(UTF_8);
    }
  }
}

package dev.afterack.server.config;

import dev.afterack.alerts.receivers.Secret;
import dev.afterack.collector.targets.TextFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** Reads what a config gives either as {@code KEY}, or in the file that {@code KEYFile} names. */
final class Secrets {
  private Secrets() {}

  /** The trimmed value. */
  static Optional<String> text(ConfigNode section, String key) {

    ConfigNode inline = section.secret().get(key);
    ConfigNode named = section.secret().get(key + "File");
    if (!inline.isAbsent() && !named.isAbsent()) {
      throw inline.error("given beside " + key + "File (expected: one of the two)");
    }

    Optional<String> value =
        named
            .path("a file")
            .map(file -> contents(named, file))
            .or(() -> inline.optional("text", Function.identity()))
            .map(String::strip);
    if (value.isPresent() && value.get().isEmpty()) {
      throw (named.isAbsent() ? inline : named).error("it is empty (expected: a " + key + ")");
    }
    return value;
  }

  /** A receiver's secret. Its file is checked now, and read again for each use. */
  static Optional<Secret> reference(ConfigNode section, String key) {
    return text(section, key)
        .map(
            value ->
                section
                    .secret()
                    .get(key + "File")
                    .path("a file")
                    .map(Secret::inFile)
                    .orElse(Secret.of(value)));
  }

  private static String contents(ConfigNode key, Path file) {
    try {
      return TextFiles.read(file);
    } catch (IllegalArgumentException e) {
      // The complaint names the file, and the name may be the secret itself, under the wrong key.
      String name = String.valueOf(file.getFileName());
      boolean mayBeSecret =
          file.toString().contains(":/") || name.matches("(whsec_)?[A-Za-z0-9+=]{24,}");
      String complaint = mayBeSecret ? "no such file" : String.valueOf(e.getMessage());
      throw key.error(
          complaint.contains("(expected: ")
              ? complaint
              : complaint + " (expected: the path of a file that holds the value)");
    }
  }
}

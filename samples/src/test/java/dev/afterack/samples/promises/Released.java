package dev.afterack.samples.promises;

import dev.afterack.samples.Docs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The lists under {@code compatibility}, and the promise that each keeps. */
enum Released {
  ROUTES("Callers' URLs keep working."),
  API_FIELDS("Clients find every field of the API, with its type and words."),
  FLAGS("Command lines keep working."),
  EXIT_CODES("Scripts can branch on the exit code."),
  CLI_FIELDS("Scripts find every field of --format json."),
  CONFIG_KEYS("Config files keep loading."),
  FINDING_CODES("Overrides, routes and silences keep matching."),
  NOTIFICATIONS("Webhooks and Alertmanager's routes find what they read."),
  METRICS("Queries and alert rules keep their series."),
  KUBERNETES("Chart values and pod manifests keep working."),
  LIBRARY("Programs keep compiling and linking.");

  private static final String ADD = "afterack.addNames";

  private final String promise;

  Released(String promise) {
    this.promise = promise;
  }

  /** Fails unless today's names are those of the list. If asked to, it first adds the new ones. */
  void assertKeptBy(Collection<String> today) throws IOException {
    String list = "compatibility/" + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".txt";
    Path file = Docs.ROOT.resolve(list);
    Set<String> released = new TreeSet<>(Files.readAllLines(file));
    if (Boolean.getBoolean(ADD) && released.addAll(today)) {
      Files.writeString(file, String.join("\n", released) + "\n");
    }
    String complaint =
        describe(
                Names.without(released, today),
                """
                A promise is broken: %s
                These names are in %s, and the product no longer has them.
                Bring each back, as an alias if it was renamed. Do not delete a released line.
                """
                    .formatted(promise, list))
            + describe(
                Names.without(today, released),
                """
                These names are not yet in %s. Once released they stay for good.
                If they are right, add them with the command in docs/compatibility.md,
                which runs the *PromiseTest classes with -D%s=true.
                """
                    .formatted(list, ADD));
    if (!complaint.isEmpty()) {
      throw new AssertionError(complaint);
    }
  }

  private static String describe(Set<String> names, String heading) {
    return names.isEmpty() ? "" : "\n" + heading + String.join("\n", names).indent(2);
  }
}

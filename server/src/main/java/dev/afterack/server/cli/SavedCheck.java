package dev.afterack.server.cli;

import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.collector.saved.SavedProxy;
import dev.afterack.collector.saved.UnusableFileException;
import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Policy;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.References;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Values;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** Assesses what saved files hold. */
final class SavedCheck {
  private static final int WORTH_A_THREAD = 1000;

  private SavedCheck() {}

  static CheckResult run(List<String> names, Policy policy) {
    SavedFiles files;
    try {
      files = SavedFiles.read(names, System.in);
    } catch (UnusableFileException e) {
      throw new BadInputException(withHint(String.valueOf(e.getMessage())));
    } catch (OutOfMemoryError e) {
      throw new BadInputException(
          "the files do not fit in Java's heap (expected: fewer at once, or a larger -Xmx)");
    }
    return new CheckResult(
        files.proxies().stream().map(proxy -> assess(proxy, policy)).toList(),
        files.unread(),
        files);
  }

  private static String withHint(String message) {
    boolean isAddress = message.matches("(https?://|unix:|[\\w.@:-]+:\\d+).*: no such file.*");
    return isAddress
        ? Values.withoutCredentials(message) + " (expected: --admin before an address)"
        : message;
  }

  private static Watched assess(SavedProxy proxy, Policy policy) {
    Memory memory = Memory.EMPTY;
    try {
      for (SavedProxy.Look look : proxy.looks()) {
        workAhead(look.evidence().admin().latest());
        memory =
            HealthModel.assess(memory, look.evidence(), policy.forProxy(proxy.labels()), look.at())
                .memory();
      }
    } catch (RuntimeException e) {
      // Only a snapshot's evidence is taken as it is written.
      if (proxy.looks().stream().anyMatch(SavedCheck::isFromSnapshot)) {
        throw new BadInputException(
            "the snapshot of "
                + proxy.id()
                + " cannot be assessed; was it edited? ("
                + e.getClass().getSimpleName()
                + ")");
      }
      throw e;
    }
    Assessment assessment = Objects.requireNonNull(memory.assessment());
    SourceStatus admin =
        proxy.address() == null
            ? null
            : new SourceStatus(
                SourceStatus.Kind.ADMIN,
                proxy.address(),
                proxy.id(),
                null,
                assessment.adminReadAt());
    return new Watched(new Proxy(proxy.id(), proxy.labels(), assessment), admin);
  }

  /**
   * Has another core derive what the assessment will want from each endpoint set, while it is busy
   * with the clusters. Nothing waits for that: the assessment derives what it finds undone.
   */
  private static void workAhead(@Nullable AdminEvidence admin) {
    List<Dumped> sets =
        admin == null ? List.of() : admin.dumps().getOrDefault(ResourceType.ENDPOINTS, List.of());
    if (sets.size() >= WORTH_A_THREAD) {
      Runnable derive =
          () -> {
            sets.forEach(set -> References.in(set.content()));
            sets.forEach(set -> Endpoint.in(set.content()));
          };
      var unused = ForkJoinTask.adapt(derive).fork();
    }
  }

  private static boolean isFromSnapshot(SavedProxy.@Nullable Look look) {
    return look == null || look.evidence() == null || !look.evidence().saved();
  }
}

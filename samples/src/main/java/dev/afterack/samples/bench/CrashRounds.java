package dev.afterack.samples.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Starts Afterack on one store again and again, and kills it. A start that fails ends the run. */
final class CrashRounds {
  private static final int MOST_MILLIS_CREATING = 1_000;
  private static final int MOST_MILLIS_WRITING = 1_500;
  private static final Duration READ_PAUSE = Duration.ofMillis(20);

  final ShownHistory shown = new ShownHistory();
  private final TestBed bed;
  private final Random random;
  private final Path data;
  private final List<String> command;
  private final AfterackApi api;
  private Duration lastStart = Duration.ZERO;

  /** The command is all of {@code afterack serve} but its address and data directory. */
  CrashRounds(TestBed bed, List<String> serve, Random random) {
    this.bed = bed;
    this.random = random;
    Address listen = bed.freeAddress();
    data = bed.directory().resolve("data");
    api = new AfterackApi(URI.create("http://" + listen));
    command = new ArrayList<>(serve);
    command.addAll(List.of("--listen=" + listen, "--data=" + data));
  }

  /** Starts with no H2 file. */
  void killWhileCreating() throws IOException {
    if (Files.exists(data)) {
      checkAll();
      MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
      shown.storeWasWiped();
    }
    try (ChildProcess afterack = launch()) {
      await(
          afterack,
          "the store's creation",
          () ->
              Files.exists(data.resolve("history-draft.mv.db"))
                  || Files.exists(data.resolve("history.mv.db")));
      Await.pause(Duration.ofMillis(random.nextInt(MOST_MILLIS_CREATING)));
      requireAlive(afterack);
    }
  }

  /** Which includes the recovery from the kill before. */
  void killWhileStarting() {
    try (ChildProcess afterack = launch()) {
      Await.pause(lastStart.multipliedBy(random.nextInt(100)).dividedBy(100));
      requireAlive(afterack);
    }
  }

  void killWhileWriting() {
    try (ChildProcess afterack = start()) {
      shown.checkRecent(api);
      long before = shown.count();
      await(afterack, "a transition", () -> shown.follow(api) && shown.count() > before);
      CompletableFuture<Void> kill =
          CompletableFuture.runAsync(
              afterack::close,
              CompletableFuture.delayedExecutor(
                  random.nextInt(MOST_MILLIS_WRITING), TimeUnit.MILLISECONDS));
      while (shown.follow(api)) {
        Await.pause(READ_PAUSE);
      }
      kill.join();
    }
  }

  void checkAll() {
    try (ChildProcess unusedButRunning = start()) {
      shown.checkAll(api);
    }
  }

  private ChildProcess start() {
    Instant began = Instant.now();
    ChildProcess afterack = launch();
    await(afterack, "Afterack to listen", () -> api.get("/-/ready").status() == 200);
    lastStart = Duration.between(began, Instant.now());
    return afterack;
  }

  private ChildProcess launch() {
    return bed.own(ChildProcess.start(command, bed.directory().resolve("afterack.log")));
  }

  private static void await(ChildProcess afterack, String what, BooleanSupplier condition) {
    Await.until(
        what,
        () -> {
          requireAlive(afterack);
          return condition.getAsBoolean();
        });
  }

  private static void requireAlive(ChildProcess afterack) {
    if (!afterack.isAlive()) {
      throw new TestBedException("Afterack ended by itself:\n" + afterack.logTail());
    }
  }
}

package dev.afterack.samples.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A real Envoy: its process, its ports and what the control plane has for it. */
public final class Envoy implements AutoCloseable {
  private final TestBed bed;
  private final String name;
  private final Path directory;
  private final Address adminAddress;
  private final Bootstrap bootstrap;
  private final Map<String, String> flags = new LinkedHashMap<>();
  private final Map<String, Address> ports = new ConcurrentHashMap<>();
  private final List<ChildProcess> epochs = new CopyOnWriteArrayList<>();
  private Admin admin;
  private boolean hotRestartable;

  Envoy(TestBed bed, String name, Path directory) {
    this.bed = bed;
    this.name = name;
    this.directory = directory;
    adminAddress = bed.freeAddress();
    admin = new Admin(adminAddress, null);
    bootstrap = new Bootstrap(name, adminAddress, bed.controlPlane().address(), bed.protocol());
    flags.put("--concurrency", "2");
    flags.put("--drain-time-s", "2");
    flags.put("--parent-shutdown-time-s", "4");
    flags.put("--log-level", "warn");
  }

  public String name() {
    return name;
  }

  /** The node id: its name, unless the bootstrap was amended. */
  public String nodeId() {
    return bootstrap.nodeId();
  }

  public Bootstrap bootstrap() {
    return bootstrap;
  }

  public Admin admin() {
    return admin;
  }

  /** What the control plane serves to this Envoy. */
  public Xds xds() {
    return bed.controlPlane().node(nodeId());
  }

  /** The address that is kept for the listener of this name. */
  public Address address(String listener) {
    return ports.computeIfAbsent(listener, unused -> bed.freeAddress());
  }

  /** A listener on the address of its name. It is not served until it is pushed. */
  public HttpListener listener(String listener, String routeTable) {
    return Resources.listener(listener, address(listener), routeTable);
  }

  public Client client(String listener) {
    return new Client(address(listener));
  }

  /** Sets a command-line flag, such as {@code --drain-time-s}, from the next start. */
  public Envoy flag(String flag, String value) {
    flags.put(flag, value);
    return this;
  }

  public Envoy adminOnUnixSocket() {
    Path socket = directory.resolve("admin.sock");
    admin = new Admin(adminAddress, socket);
    bootstrap.amend(
        "admin: {address: {socket_address: null, pipe: {path: %s}}}"
            .formatted(Yaml.quote(socket.toString())));
    return this;
  }

  /** Allows {@link #hotRestart}. Call it before the first start. */
  public Envoy hotRestartable() {
    hotRestartable = true;
    return this;
  }

  /** Starts it, and waits until it is live (or its admin API hides whether it is). */
  public Envoy start() {
    launch();
    awaitAdmin("/ready", reply -> reply.status() == 200 || reply.status() == 403);
    return this;
  }

  /** Starts it, and waits only until its admin API answers. */
  public Envoy launch() {
    if (isRunning()) {
      throw new TestBedException("Envoy " + name + " is already running");
    }
    stop();
    if (hotRestartable) {
      spawn("--use-dynamic-base-id", "--base-id-path", baseIdFile().toString());
    } else {
      spawn("--disable-hot-restart");
    }
    awaitAdmin("/ready", reply -> !reply.failed());
    return this;
  }

  public void restart() {
    stop();
    start();
  }

  /** Hands the sockets to a new process, and waits until that is live. The old one drains. */
  public void hotRestart() {
    int epoch = epochs.size();
    spawn("--base-id", baseId(), "--restart-epoch", Integer.toString(epoch));
    awaitAdmin(
        "/server_info",
        reply ->
            reply.body().matches("(?s).*\"restart_epoch\": " + epoch + "\\b.*")
                && reply.body().contains("\"state\": \"LIVE\""));
  }

  /** Kills it, and returns when it is gone. */
  public synchronized void stop() {
    epochs.forEach(ChildProcess::close);
    epochs.clear();
    try {
      if (Files.exists(baseIdFile())) {
        // Envoy never removes its shared memory. Its name holds ten times the base id.
        Files.deleteIfExists(Path.of("/dev/shm/envoy_shared_memory_" + baseId() + "0"));
        Files.delete(baseIdFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean isRunning() {
    return epochs.stream().anyMatch(ChildProcess::isAlive);
  }

  public synchronized long pid() {
    return epochs.get(epochs.size() - 1).pid();
  }

  /** The last lines that the running process logged. */
  public String logTail() {
    return epochs.isEmpty() ? "(not running)" : epochs.get(epochs.size() - 1).logTail();
  }

  @Override
  public void close() {
    stop();
  }

  private void spawn(String... restartFlags) {
    Path config = bed.write(directory.resolve("bootstrap.json"), bootstrap.toJson());
    var command = new ArrayList<>(List.of(EnvoyBinary.path().toString(), "-c", config.toString()));
    flags.forEach((flag, value) -> command.addAll(List.of(flag, value)));
    command.addAll(List.of(restartFlags));
    epochs.add(ChildProcess.start(command, directory.resolve("envoy.log")));
  }

  private void awaitAdmin(String path, Predicate<Reply> wanted) {
    ChildProcess process = epochs.get(epochs.size() - 1);
    Await.value(
        () ->
            "Envoy %s to start. %s gives %s\n%s".formatted(name, path, admin.get(path), logTail()),
        () -> {
          if (!process.isAlive()) {
            throw new TestBedException("Envoy " + name + " exited:\n" + process.logTail());
          }
          return Optional.of(admin.get(path)).filter(wanted);
        });
  }

  private Path baseIdFile() {
    return directory.resolve("base-id");
  }

  private String baseId() {
    try {
      return Files.readString(baseIdFile()).strip();
    } catch (IOException e) {
      throw new TestBedException("Envoy " + name + " was not started as hotRestartable()", e);
    }
  }
}

package dev.afterack.samples.testbed;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A control plane, with any number of Envoys and backends. Closing it ends them all. Beds share no
 * port or file, so many can run at once.
 *
 * <pre>{@code
 * try (var bed = new TestBed(Protocol.DELTA)) {
 *   Backend app = bed.backend("app");
 *   Envoy edge = bed.envoy("edge");
 *   edge.xds().push(
 *       edge.listener("web", "routes"), routesTo("routes", "app"),
 *       cluster("app"), endpoints("app", app.address()));
 *   edge.start();
 *   Reply reply = edge.client("web").get("/");
 * }
 * }</pre>
 */
public final class TestBed implements AutoCloseable {
  private final Protocol protocol;
  private final Loopback loopback = new Loopback();
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final Map<String, Envoy> envoys = new LinkedHashMap<>();
  private final Map<String, GrpcApp> grpcApps = new LinkedHashMap<>();
  private final Path directory;
  private final ControlPlane controlPlane;
  private boolean closed;

  public TestBed(Protocol protocol) {
    this.protocol = protocol;
    try {
      directory = Files.createTempDirectory("afterack-bed");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    parts.push(() -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
    controlPlane = new ControlPlane(loopback.freeAddress());
    parts.push(controlPlane);
    controlPlane.start();
  }

  public Protocol protocol() {
    return protocol;
  }

  public ControlPlane controlPlane() {
    return controlPlane;
  }

  /** The Envoy of this name. A new one does not run until {@link Envoy#start}. */
  public synchronized Envoy envoy(String name) {
    return envoys.computeIfAbsent(
        name, unused -> own(new Envoy(this, name, directory.resolve("envoy" + envoys.size()))));
  }

  public synchronized List<Envoy> envoys() {
    return List.copyOf(envoys.values());
  }

  /** The gRPC application of this name. A new one serves its CSDS at once. */
  public synchronized GrpcApp grpcApp(String name) {
    return grpcApps.computeIfAbsent(name, unused -> own(new GrpcApp(this, name)));
  }

  public synchronized List<GrpcApp> grpcApps() {
    return List.copyOf(grpcApps.values());
  }

  /** Leaves an Envoy that will never be started out of {@link #envoys}. */
  public synchronized void drop(Envoy envoy) {
    envoys.remove(envoy.name());
  }

  /** Starts a backend. */
  public Backend backend(String name) {
    return startBackend(name, null);
  }

  public Backend tlsBackend(String name, Certificate certificate) {
    return startBackend(name, certificate);
  }

  /** An address on which nothing listens. */
  public Address freeAddress() {
    return loopback.freeAddress();
  }

  /** A directory that is deleted with the bed. */
  public Path directory() {
    return directory;
  }

  /** Moves new contents into place in one step, which Envoy's file watches notice. */
  public Path write(Path file, String text) {
    Path target = directory.resolve(file);
    try {
      Files.createDirectories(target.getParent());
      Path draft = Files.writeString(Files.createTempFile(directory, "draft", ""), text);
      return Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes {@code part} with the bed, before everything that is older. */
  public synchronized <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    if (closed) {
      close();
      throw new TestBedException("the test bed is closed");
    }
    return part;
  }

  @Override
  public void close() {
    List<AutoCloseable> closing;
    synchronized (this) {
      closed = true;
      closing = List.copyOf(parts);
      parts.clear();
    }
    var failure = new TestBedException("cannot close the test bed");
    for (AutoCloseable part : closing) {
      try {
        part.close();
      } catch (Exception e) {
        failure.addSuppressed(e);
      }
    }
    if (failure.getSuppressed().length > 0) {
      throw failure;
    }
  }

  private Backend startBackend(String name, @Nullable Certificate certificate) {
    Backend backend = own(new Backend(name, freeAddress(), certificate));
    backend.start();
    return backend;
  }
}

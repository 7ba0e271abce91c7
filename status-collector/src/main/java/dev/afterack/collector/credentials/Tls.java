package dev.afterack.collector.credentials;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TLS settings with their files read, and followed as they rotate. */
public final class Tls {
  private final TlsSettings settings;
  private final Rotating<TlsMaterial> material;

  private Tls(TlsSettings settings, Rotating<TlsMaterial> material) {
    this.settings = settings;
    this.material = material;
  }

  /** Throws {@link IllegalArgumentException} with the file that is unusable, and why. */
  public static Tls load(TlsSettings settings) {
    List<Path> files =
        Stream.of(settings.caFile(), settings.certFile(), settings.keyFile())
            .filter(Objects::nonNull)
            .toList();
    return new Tls(
        settings,
        Rotating.of(
            files, texts -> TlsMaterial.of(settings, file -> texts.get(files.indexOf(file)))));
  }

  public TlsSettings settings() {
    return settings;
  }

  /** What a new connection should use. It is the same object until a file rotates. */
  public TlsMaterial current() {
    return material.get();
  }

  public void onChange(Runnable listener) {
    material.onChange(listener);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tls that && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }
}

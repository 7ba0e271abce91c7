package dev.afterack.server.history;

import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Lets H2 open a path with a semicolon, which in its URL would start a setting. Public only because
 * H2 creates it by reflection.
 */
public final class EscapedPath extends FilePathWrapper {
  private static final String SCHEME = "escaped";

  static {
    FilePath.register(new EscapedPath());
  }

  /** The path as a database name in H2's URL. */
  static String nameOf(String path) {
    return SCHEME + ":" + path.replace("%", "%25").replace(";", "%3B");
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public @Nullable FilePathWrapper wrap(@Nullable FilePath base) {
    return base == null ? null : getPath(nameOf(base.toString()));
  }

  @Override
  protected FilePath unwrap(String name) {
    return FilePath.get(
        name.substring(SCHEME.length() + 1).replace("%3B", ";").replace("%25", "%"));
  }
}

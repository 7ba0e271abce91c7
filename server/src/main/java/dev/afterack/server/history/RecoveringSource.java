package dev.afterack.server.history;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/**
 * Connections to the H2 file. A failed write makes H2 drop the file as a kill would, so it is
 * recovered likewise before it is opened again.
 */
final class RecoveringSource implements DataSource {
  private final HistoryFile file;
  private final DataSource source;
  private @Nullable MVStore opened;

  RecoveringSource(HistoryFile file, String settings) {
    this.file = file;
    this.source = file.source(settings);
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    if (opened != null && opened.isClosed()) {
      try {
        file.recover();
      } catch (MVStoreException e) {
        throw new SQLException(e);
      }
    }
    Connection connection = source.getConnection();
    opened = HistoryFile.behind(connection).orElseThrow();
    return connection;
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return source.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    source.setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return source.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    source.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return source.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return source.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return source.isWrapperFor(type);
  }
}

package dev.afterack.server.history;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;

/** Turns what a database or file system throws into words for the user. */
final class Failures {
  private static final String START_AFRESH =
      " It was left as it is. Restore a backup, or move it away to start with no history.";

  private Failures() {}

  static StoreException opening(String place, Exception failure) {
    if (failure instanceof StoreException explained) {
      return explained;
    }
    for (Throwable link : chain(failure)) {
      if (link instanceof MVStoreException file) {
        switch (file.getErrorCode()) {
          case DataUtils.ERROR_FILE_LOCKED -> {
            return inUse(place);
          }
          case DataUtils.ERROR_UNSUPPORTED_FORMAT -> {
            return refused(place, "is in the file format of another version of H2." + START_AFRESH);
          }
          case DataUtils.ERROR_FILE_CORRUPT,
              DataUtils.ERROR_READING_FAILED,
              DataUtils.ERROR_CHUNK_NOT_FOUND,
              DataUtils.ERROR_BLOCK_NOT_FOUND -> {
            return corrupt(place);
          }
          default -> {}
        }
      }
      if (link instanceof SQLException sql
          && sql.getClass().getName().startsWith("org.postgresql.")) {
        String why = Postgres.explain(sql);
        if (why != null) {
          return refused(place, why);
        }
      }
      if (link instanceof SQLException sql
          && sql.getErrorCode() == ErrorCode.WRONG_USER_OR_PASSWORD) {
        return refused(place, "refuses the user or the password.");
      }
    }
    return new StoreException(
        "The history store " + place + " cannot be opened: " + cause(failure), failure);
  }

  static StoreException inUse(String place) {
    return refused(
        place, "is locked by another process. Stop that one, or give this one its own --data.");
  }

  static StoreException corrupt(String place) {
    return refused(place, "is corrupt, or is not Afterack's." + START_AFRESH);
  }

  static StoreException refused(String place, String why) {
    return new StoreException("The history store " + place + " " + why);
  }

  /** The root cause, on one line, without the statement or URL that H2 adds. */
  static String cause(Throwable failure) {
    List<Throwable> chain = chain(failure);
    if (chain.stream()
        .anyMatch(
            link ->
                link instanceof MVStoreException file
                    && file.getErrorCode() == DataUtils.ERROR_FILE_CORRUPT)) {
      return "the file is corrupt (restore a backup, or move it away)";
    }
    Throwable root = chain.get(chain.size() - 1);
    if (root instanceof AccessDeniedException) {
      return "permission denied";
    }
    String message =
        root instanceof FileSystemException file ? file.getReason() : root.getMessage();
    if (message == null) {
      return root.getClass().getSimpleName();
    }
    return message
        .replaceFirst("(?s)(; SQL statement|\\R).*", "")
        .replaceFirst("jdbc:.*", "(the URL)");
  }

  private static List<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20).toList();
  }
}

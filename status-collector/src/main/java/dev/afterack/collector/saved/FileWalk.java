package dev.afterack.collector.saved;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.wire.AdminParsers;
import dev.afterack.collector.wire.MalformedAnswerException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.ZipException;

/** Opens the files that the user names, and decides which faults end the run. */
final class FileWalk {
  private static final int MAX_FILES = 10_000;
  private static final int MAX_DEPTH = 8;

  private interface Opener {
    InputStream open() throws IOException;
  }

  private final Contents contents = new Contents();
  private final AdminParsers parsers = new AdminParsers(contents);
  private final InputStream standardInput;
  private final Consumer<String> notes;
  private final List<Page> pages = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();

  FileWalk(InputStream standardInput, Consumer<String> notes) {
    this.standardInput = standardInput;
    this.notes = notes;
  }

  List<Page> read(List<String> names) {
    for (String name : new LinkedHashSet<>(names)) {
      if (name.equals("-")) {
        read("standard input", () -> standardInput, true);
      } else if (Files.isDirectory(path(name))) {
        filesIn(path(name))
            .forEach(file -> read(file.toString(), () -> Files.newInputStream(file), false));
      } else {
        read(name, () -> Files.newInputStream(path(name)), true);
      }
    }
    if (pages.isEmpty()) {
      String what =
          skipped.size() == 1
              ? skipped.get(0)
              : String.join(", ", names)
                  + ": none of the "
                  + skipped.size()
                  + " files gives any evidence";
      throw new UnusableFileException(
          UnusableFileException.Why.FOREIGN, what + UnusableFileException.EXPECTED);
    }
    skipped.forEach(why -> notes.accept("Skipped " + why + "."));
    return pages;
  }

  private static Path path(String name) {
    try {
      if (!name.isEmpty()) {
        return Path.of(name);
      }
    } catch (InvalidPathException e) {
      throw UnusableFileException.damaged(name + ": not a path");
    }
    throw UnusableFileException.damaged("a file's name is empty");
  }

  private List<Path> filesIn(Path directory) {
    List<Path> files = new ArrayList<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return inner.equals(directory) || !isHidden(inner)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isDirectory()) {
              skipped.add(file + ": it is more than " + MAX_DEPTH + " directories deep");
            } else if (attributes.isRegularFile() && !isHidden(file)) {
              files.add(file);
            }
            return files.size() > MAX_FILES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw UnusableFileException.damaged(file + ": " + why(e));
          }
        };
    try {
      Files.walkFileTree(directory, Set.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH, visitor);
    } catch (IOException e) {
      throw UnusableFileException.damaged(directory + ": " + why(e));
    }
    if (files.size() > MAX_FILES) {
      throw UnusableFileException.damaged(
          directory + ": too many files (expected: at most " + MAX_FILES + ")");
    }
    return files.stream().sorted().toList();
  }

  private static boolean isHidden(Path file) {
    return String.valueOf(file.getFileName()).startsWith(".");
  }

  private void read(String name, Opener opener, boolean named) {
    PageSink sink = new PageSink(name, contents, parsers);
    try (InputStream in = opener.open()) {
      new PageFinder(TextSource.open(in), sink).find();
      pages.addAll(sink.pages());
    } catch (UnusableFileException e) {
      String message = name + ": " + e.getMessage();
      if (sink.begun || (named && e.why != UnusableFileException.Why.NEEDLESS)) {
        boolean foreign = e.why == UnusableFileException.Why.FOREIGN;
        throw new UnusableFileException(
            e.why, message + (foreign ? UnusableFileException.EXPECTED : ""));
      }
      skipped.add(message);
    } catch (MalformedAnswerException e) {
      throw UnusableFileException.damaged(name + ": " + e.getMessage());
    } catch (IOException e) {
      throw UnusableFileException.damaged(name + ": " + why(e));
    }
  }

  private static String why(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (e instanceof AccessDeniedException) {
      return "no permission to read it";
    }
    if (e instanceof EOFException) {
      return "its gzip data is cut short";
    }
    return e instanceof ZipException
        ? "its gzip data is damaged"
        : "cannot be read: " + e.getMessage();
  }
}

package dev.afterack.samples.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a process has used, as Linux counts it. */
record Usage(long pid) {
  private static final int MILLIS_PER_TICK = 10;

  /** Of all its threads, in user and kernel mode. */
  Duration cpu() {
    return userAndKernel(11);
  }

  Duration endedChildrenCpu() {
    return userAndKernel(13);
  }

  private Duration userAndKernel(int field) {
    String stat = read("stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return Duration.ofMillis(
        (Long.parseLong(fields[field]) + Long.parseLong(fields[field + 1])) * MILLIS_PER_TICK);
  }

  Duration mainThreadCpu() {
    return Duration.ofNanos(Long.parseLong(read("schedstat").split(" ", -1)[0]));
  }

  List<Integer> allowedCores() {
    return read("status")
        .lines()
        .filter(line -> line.startsWith("Cpus_allowed_list:"))
        .flatMap(line -> Stream.of(line.substring(line.indexOf(':') + 1).strip().split(",", -1)))
        .map(range -> Stream.of(range.split("-", -1)).map(Integer::valueOf).toList())
        .flatMap(ends -> IntStream.rangeClosed(ends.get(0), ends.get(ends.size() - 1)).boxed())
        .toList();
  }

  long peakResidentMib() {
    return read("status")
        .lines()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  long threads() {
    return entries("task");
  }

  long descriptors() {
    return entries("fd");
  }

  private long entries(String directory) {
    try (Stream<Path> all = Files.list(Path.of("/proc", Long.toString(pid), directory))) {
      return all.count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String read(String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(pid), file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

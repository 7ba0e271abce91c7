package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.nio.file.Path;
import java.time.Duration;

/** What one piece of work took of a JVM: CPU time, and heap that is still live after it. */
record Cost(Duration cpu, long heapBytes) {
  /** Only every fourth full collection of the serial collector leaves no dead object in place. */
  private static final int COLLECTIONS = 4;

  static long liveHeap(TestBed bed, long pid) {
    Path commands = bed.write(Path.of("jcmd.txt"), "GC.class_histogram\n".repeat(COLLECTIONS));
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    return Programs.run(
            jcmd, "-J-XX:TieredStopAtLevel=1", Long.toString(pid), "-f", commands.toString())
        .lines()
        .filter(line -> line.startsWith("Total"))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .min()
        .orElseThrow(() -> new TestBedException("jcmd gave no histogram of process " + pid));
  }
}

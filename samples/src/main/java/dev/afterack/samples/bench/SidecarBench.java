package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "sidecar",
    description = "The memory of an Afterack that watches one Envoy of 100 clusters.")
final class SidecarBench implements Runnable {
  private static final int POLLS = 100;

  @Mixin Setting setting = new Setting();

  @Override
  public void run() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      String admin = new LargeProxy(bed, 100, false).envoy().admin().target();
      String csds = bed.controlPlane().address().toString();
      Served alone =
          Served.start(bed, setting.launcher(), List.of("--admin", admin, "--interval", "500ms"));
      Served joined =
          Served.start(
              bed,
              setting.launcher(),
              List.of("--admin", admin, "--interval", "500ms", "--csds", csds));
      alone.awaitPolls(POLLS);
      joined.awaitPolls(POLLS);
      setting.print("Peak resident memory", "%d MiB", alone.usage().peakResidentMib());
      setting.print("With CSDS", "%d MiB", joined.usage().peakResidentMib());
    }
  }
}

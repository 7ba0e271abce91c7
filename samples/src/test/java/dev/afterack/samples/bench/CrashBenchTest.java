package dev.afterack.samples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.JavaProcess;
import dev.afterack.samples.RealParts;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class CrashBenchTest {
  @Test
  void whatHistoryHasShownSurvivesAFewKills() throws IOException {
    RealParts.needEnvoy();
    CrashBench bench = new CrashBench();
    bench.setting.launcher = JavaProcess.command(List.of("dev.afterack.server.Main"));
    bench.kills = 3;

    assertThat(bench.call()).isZero();
  }
}

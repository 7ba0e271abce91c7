package dev.afterack.collector.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListSizeTest {
  private static final ListSize FOR_TWO = new ListSize(64 << 10);

  @Test
  void aHeapTakesSoManyTargets() {
    assertThat(parse("- targets: ['a:1', 'b:1', 'a:1']")).hasSize(2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("- targets: ['a:1', 'b:1', 'c:1']"))
        .withMessageContaining("at most 2 targets");
  }

  @Test
  void aTextWhoseTreeWouldNotFitIsRefusedUnbuilt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("[" + "0,".repeat(100) + "0]"))
        .withMessageContaining("too many targets or labels");
  }

  private static List<Target> parse(String text) {
    return TargetsFile.parse(Path.of("targets.yaml"), text, FOR_TWO);
  }
}

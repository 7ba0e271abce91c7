package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.csds.CsdsSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReconfigureTest {
  private static final String ADMIN = "127.0.0.1:9901";
  private static final String OLD = "127.0.0.1:18000";
  private static final String NEW = "127.0.0.1:18001";

  private final Rig rig = new Rig().start(List.of(ADMIN), OLD);

  private void reconfigure(String... csds) {
    rig.tracker.reconfigure(
        Rig.targets(List.of(ADMIN)), Stream.of(csds).map(CsdsSource::at).toList(), List.of());
    rig.drain();
  }

  @BeforeEach
  void seeBoth() {
    rig.answers(ADMIN, "edge");
    rig.lists(OLD, "edge", "remote");
  }

  @Test
  void theSameSourcesChangeNothing() {
    List<String> before = List.copyOf(rig.history);
    reconfigure(OLD);
    assertThat(rig.closed).isEmpty();
    assertThat(rig.history).isEqualTo(before);
  }

  @Test
  void nodesStayWhileANewControlPlaneIsAwaitedAndALateAnswerOfTheOldIsDropped() {
    reconfigure(NEW);
    rig.lists(OLD, "late");
    assertThat(rig.closed).containsExactly(OLD);
    assertThat(rig.ids()).containsExactly("edge", "remote");
    assertThat(rig.view.isJoining()).isTrue();
    assertThat(rig.view.sources()).extracting(SourceStatus::address).containsExactly(NEW, ADMIN);
  }

  @Test
  void nodesLeaveWithTheLastControlPlane() {
    reconfigure();
    assertThat(rig.ids()).containsExactly("edge");
    assertThat(rig.view.isJoining()).isFalse();
  }
}

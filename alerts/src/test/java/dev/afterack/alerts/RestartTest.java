package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RestartTest {
  private final AlertRig rig = AlertRig.running(4);

  private void fire() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
  }

  @Test
  void aRestartNeitherPagesAgainNorResolvesBeforeItsFirstPolls() {
    fire();
    rig.restart();
    rig.proxies.remove("p0");
    rig.setUnknown("p4", null);
    rig.pass(200);
    rig.proxies.remove("p4");
    rig.set("p0", rig.rejected("a"));
    rig.pass(200);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void whatWasMendedWhileAfterackWasDownResolves() {
    fire();
    rig.restart();
    rig.set("p0");
    rig.pass(40);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
  }

  @Test
  void proxiesThatOnlyAnUnreadableControlPlaneListsKeepTheirAlerts() {
    fire();
    rig.restart();
    rig.proxies.clear();
    rig.controlPlanesDown.put("cp:18000", "connection refused");
    rig.pass(900);
    assertThat(rig.ops.accepted).extracting(Notification::status).containsOnly(Alert.Status.FIRING);
  }

  @Test
  void restartsMoreFrequentThanForDoNotKeepAnAlertPending() {
    rig.set("p0", rig.rejected("a"));
    for (int i = 0; i < 4; i++) {
      rig.pass(10);
      rig.restart();
    }
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void aWaitingMessageSurvivesUnchangedAndWasStoredWithItsState() {
    rig.ops.setUp(false);
    rig.set("p0", rig.rejected("a\u0000\ud800é"));
    rig.pass(40);
    AlertStore.Change change = rig.store.commits.get(rig.store.commits.size() - 1);
    assertThat(change.putOutbox()).singleElement().matches(entry -> entry.body().matches("[ -~]+"));
    assertThat(change.putStates().keySet())
        .isNotEmpty()
        .allMatch(key -> key.length() <= AlertStore.MAX_KEY_LENGTH);
    rig.restart();
    rig.ops.setUp(true);
    rig.pass(100);
    assertThat(rig.ops.accepted).containsExactly(rig.ops.attempts.get(0));
  }

  @Test
  void alertsGoOutWhileTheStoreIsDownAndAreStoredOnceItIsBack() {
    rig.store.down = true;
    fire();
    assertThat(rig.ops.heard()).containsExactly("new firing a");
    assertThat(rig.run.storeError()).isEqualTo("connection refused");
    rig.store.down = false;
    rig.pass(3);
    assertThat(rig.run.storeError()).isNull();
    rig.restart();
    rig.pass(200);
    assertThat(rig.ops.heard()).hasSize(1);
  }

  @Test
  void aMessageWaitsToBeStoredButNotForAStoreThatHangs() {
    rig.storeThread = task -> {};
    rig.set("p0", rig.rejected("a"));
    rig.pass(32);
    assertThat(rig.ops.heard()).isEmpty();
    rig.pass(2);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void aStartWithoutTheStorePagesAgainAndLaterClosesBothPages() {
    fire();
    rig.store.down = true;
    rig.restart();
    rig.pass(100);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "digest firing a");
    rig.store.down = false;
    rig.pass(5);
    rig.set("p0");
    rig.pass(40);
    assertThat(
            rig.ops.accepted.stream()
                .filter(each -> each.status() == Alert.Status.RESOLVED)
                .map(Notification::group))
        .containsExactlyInAnyOrder(
            rig.ops.accepted.get(0).group(), rig.ops.accepted.get(1).group());
  }

  @Test
  void rowsThatCannotBeReadStopNothing() {
    rig.store.states.put("alert/x", "{\"alert\": 7");
    rig.store.states.put("alert/y", "{}");
    rig.store.outbox.put("z", new AlertStore.OutboxEntry("z", 1, "ops", "{}"));
    rig.restart();
    rig.pass(2);
    fire();
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void readsTheStoredFormThatEarlierVersionsWrote() {
    String key = "alert/" + AlertKey.digest(List.of("ops")) + "/id1";
    rig.store.states.put(
        key,
        """
        {"lane": "ops", "fired": true, "initial": false, "owed": false, "recurrences": 0,
         "told": {"groups": ["g1"], "severity": "ERROR", "at": "2030-01-01T00:00:00Z"},
         "alert": {"id": "id1", "code": "config-rejected", "resource": {"type": "CLUSTER", "name": "a"},
           "labels": {}, "severity": "ERROR", "message": "m", "fix": "f", "affected": 1, "total": 4,
           "proxies": ["p0"], "startsAt": "2029-12-31T23:00:00Z", "endsAt": null, "link": null}}
        """);
    rig.restart();
    rig.pass(40);
    assertThat(rig.ops.heard()).containsExactly("resolved resolved -a");
    assertThat(rig.ops.accepted.get(0).group()).isEqualTo("g1");
  }
}

package dev.afterack.collector.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private final Vertx vertx = Vertx.vertx();
  private final Transport transport = new Transport(vertx, Limits.DEFAULT);
  private final AtomicBoolean behind = new AtomicBoolean();
  private final Admission admission = new Admission(transport, 2, behind::get);
  private final Set<String> keptWaiting = ConcurrentHashMap.newKeySet();
  private final List<String> begun = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() {
    transport.close();
    vertx.close().await();
  }

  @Test
  void aPollWaitsForAPlaceAndAnUrgentOneGoesFirst() {
    Admission.Ticket first = add("a", false);
    List.of("b", "c").forEach(name -> add(name, false));
    add("urgent", true);
    assertThat(begunByNow()).containsExactly("a", "b");

    transport.onLoop(() -> admission.ended(first));
    assertThat(begunByNow()).containsExactly("a", "b", "urgent");
  }

  @Test
  void oneThatItsTargetKeepsWaitingGivesUpItsPlace() {
    List.of("a", "b", "c", "d").forEach(name -> add(name, false));
    keptWaiting.add("a");
    await().until(() -> begun.contains("c"));
    assertThat(begunByNow()).containsExactly("a", "b", "c");
  }

  @Test
  void noneBeginsWhileTheListenersAreBehind() {
    behind.set(true);
    add("a", false);
    assertThat(begunByNow()).isEmpty();

    behind.set(false);
    await().until(() -> begun.contains("a"));
  }

  private Admission.Ticket add(String name, boolean urgent) {
    var ticket = new Admission.Ticket(() -> begun.add(name), () -> keptWaiting.contains(name));
    transport.onLoop(() -> admission.add(ticket, urgent));
    return ticket;
  }

  /** Once the loop has done what was asked of it, and what that led to. */
  private List<String> begunByNow() {
    var seen = new CompletableFuture<List<String>>();
    transport.onLoop(() -> transport.onLoop(() -> seen.complete(List.copyOf(begun))));
    return seen.join();
  }
}

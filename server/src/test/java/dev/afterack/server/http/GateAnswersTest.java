package dev.afterack.server.http;

import static dev.afterack.server.Samples.failing;
import static dev.afterack.server.Samples.healthy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.gates.GateAnswer;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateAnswersTest {
  private final FleetView view = new FleetView();
  private final GateAnswers answers = new GateAnswers(view);
  private final Watched cart = healthy("cart-1");
  private final Instant now = Instant.now();

  @BeforeEach
  void show() {
    view.put("cart-1", cart, null);
  }

  private static GateRequest traffic(String query) {
    return GateRequest.parse("traffic", new Query(query));
  }

  @Test
  void anAnswerIsKeptForItsQuestionUntilItsProxyIsAssessedAgain() {
    GateAnswer first = answers.decide(traffic("proxy=cart-1"), now, now);
    view.put("shop-1", failing("shop-1"), null);
    assertThat(answers.recall(traffic("proxy=cart-1"), now.plusSeconds(1))).isSameAs(first);
    assertThat(answers.recall(traffic("proxy=cart-1&resource=cluster/a"), now)).isNull();
    view.put("cart-1", failing("cart-1"), null);
    assertThat(answers.recall(traffic("proxy=cart-1"), now)).isNull();
    view.remove("cart-1");
    assertThat(answers.recall(traffic("proxy=cart-1"), now)).isNull();
  }

  @Test
  void aPassDoesNotOutliveItsEvidence() {
    assertThat(answers.decide(traffic("proxy=cart-1"), now, now).pass()).isTrue();
    Instant late = cart.assessment().freshUntil().plusMillis(1);
    assertThat(answers.recall(traffic("proxy=cart-1"), late)).isNull();
  }

  @Test
  void norAStepOfTheClock() {
    answers.decide(traffic("proxy=cart-1"), now, now);
    view.doubtClockWhile(() -> true);
    assertThat(answers.recall(traffic("proxy=cart-1"), now)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "traffic, selector=app=cart",
    "traffic, proxy=cart-1&baseline=app=shop",
    "traffic, proxy=cart-1&maxAge=10s",
    "readiness, proxy=cart-1&giveUpAfter=10s"
  })
  void whatOtherProxiesOrTimesDecideIsNotKept(String gate, String query) {
    GateRequest request = GateRequest.parse(gate, new Query(query));
    answers.decide(request, now, now);
    assertThat(answers.recall(request, now)).isNull();
  }
}

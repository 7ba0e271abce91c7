package dev.afterack.alerts.receivers;

import dev.afterack.alerts.DeliveryResult;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a receiver said. Its body leaves this class only without secrets. */
final class Answer {
  private static final int SHOWN = 300;

  /** A wrong header must not hold pages back for longer. */
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final int status;
  private final String body;
  private final @Nullable String retryAfter;
  private final Scrubber scrubber;

  Answer(int status, String body, @Nullable String retryAfter, Scrubber scrubber) {
    this.status = status;
    this.body = body.strip();
    this.retryAfter = retryAfter;
    this.scrubber = scrubber;
  }

  int status() {
    return status;
  }

  boolean says(Pattern pattern) {
    return pattern.matcher(body).find();
  }

  /** For a service with a known API, where a web page comes from a login screen or a wrong URL. */
  DeliveryResult apiResult(boolean messageAtFault) {
    return status / 100 == 2 && body.startsWith("<")
        ? DeliveryResult.retry(
            "HTTP " + status + " with a web page (expected: the API's answer; check the URL)")
        : result(messageAtFault);
  }

  /** Anything that corrected settings could mend is retried, so that no alert is lost to a typo. */
  DeliveryResult result(boolean messageAtFault) {
    if (status / 100 == 2) {
      return DeliveryResult.delivered(toString());
    }
    if (messageAtFault || status == 413) {
      return DeliveryResult.refused(toString());
    }
    return new DeliveryResult(DeliveryResult.Kind.RETRY, toString(), askedWait());
  }

  private @Nullable Duration askedWait() {
    if (retryAfter == null) {
      return null;
    }
    String value = retryAfter.strip();
    try {
      Duration wait =
          value.matches("\\d{1,18}")
              ? Duration.ofSeconds(Long.parseLong(value))
              : Duration.between(
                  Instant.now(),
                  ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
      return wait.isNegative() ? null : Collections.min(List.of(wait, LONGEST_WAIT));
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    if (status / 100 == 3) {
      return "HTTP " + status + ": a redirect, which is not followed (expected: the final URL)";
    }
    return "HTTP " + status + (body.isEmpty() ? "" : ": " + Text.line(scrubber.scrub(body), SHOWN));
  }
}

package dev.afterack.model.gates;

import dev.afterack.model.Assessment;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.analysis.RivalChains;
import dev.afterack.model.analysis.TlsMaterial;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.PrintedHex;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Do new connections get this certificate? For a CA bundle: is it among those that are trusted? */
final class CertificateQuestion implements Question {

  private static final int SHA256_DIGITS = 64;

  private final ResourceKey secret;
  private final @Nullable String serial;
  private final @Nullable String sha256;
  private final @Nullable String serverName;

  CertificateQuestion(Parameters parameters) {
    secret =
        new ResourceKey(
            ResourceType.SECRET,
            parameters.required("secret", "a secret's name", Function.identity(), ""));
    serial = parameters.one("serial", CertificateQuestion::parseSerial).orElse(null);
    sha256 = parameters.one("sha256", CertificateQuestion::parseFingerprint).orElse(null);
    serverName = parameters.one("serverName", Function.identity()).orElse(null);
    if (serial == null && sha256 == null) {
      parameters.lacks("which certificate (expected: serial or sha256)");
    }
  }

  private static String parseSerial(String text) {
    String digits = PrintedHex.digits(text);
    if (digits.isEmpty()) {
      throw new IllegalArgumentException(
          text + " (expected: a serial in hex, such as 0A1B2C or 0a:1b:2c)");
    }
    return new BigInteger(digits, 16).toString(16);
  }

  private static String parseFingerprint(String text) {
    String digits = PrintedHex.digits(text);
    if (digits.length() != SHA256_DIGITS) {
      throw new IllegalArgumentException(
          text + " (expected: a SHA-256 fingerprint, 64 hex digits)");
    }
    return digits;
  }

  @Override
  public List<ResourceKey> resources() {
    return List.of(secret);
  }

  @Override
  public Function<Assessment, Reply> prepare(
      Collection<Proxy> fleet, Predicate<Proxy> asked, Instant now) {
    return this::ask;
  }

  private Reply ask(Assessment assessment) {
    ResourceStatus status = assessment.resources().get(secret);
    Reply state = Reply.unlessEffective(secret, status);
    if (status == null) {
      return Objects.requireNonNull(state);
    }
    if (state != null) {
      return state.status() == GateStatus.FAIL
              && (isYetToCome(status) || Reply.isBeingReplaced(assessment, status))
          ? state.aboutOtherContents()
          : state;
    }
    String name = Sentences.capitalized(secret.described());
    List<Certificate> held = TlsMaterial.certificatesIn(status.live());
    if (held.isEmpty()) {
      return Reply.of(GateStatus.UNKNOWN, name + " shows no certificate.");
    }
    Certificate wanted = held.stream().filter(this::isWanted).findFirst().orElse(null);
    if (wanted == null) {
      return Reply.of(
          GateStatus.PENDING,
          name
              + " still holds serial "
              + Sentences.list(held.stream().map(Certificate::serial).toList())
              + ".");
    }
    Reply choice =
        status.provenance().needsHandshake()
            ? Reply.of(
                GateStatus.UNKNOWN,
                name
                    + " is loaded beside other certificates of its filter chain, and no handshake has been seen to get it; --probe makes them.")
            : null;
    return Stream.of(
            Reply.unlessLive(assessment),
            mismatch(assessment),
            rival(assessment, wanted),
            choice,
            Reply.whileInDoubt(assessment, secret))
        .filter(Objects::nonNull)
        .min(Comparator.comparing(Reply::status))
        .orElse(Reply.PASS);
  }

  /** The dump shows a certificate that failed to load, and CSDS one that is on its way. */
  private boolean isYetToCome(ResourceStatus faulty) {
    List<Certificate> newest =
        TlsMaterial.certificatesIn(
            faulty.intended() != null
                ? faulty.intended()
                : faulty.state() == ResourceState.FAILED ? faulty.live() : null);
    return !newest.isEmpty()
        && Stream.concat(newest.stream(), TlsMaterial.certificatesIn(faulty.live()).stream())
            .noneMatch(this::isWanted);
  }

  /** A probe got another certificate from a listener that uses the secret, or one lacks it. */
  private @Nullable Reply mismatch(Assessment assessment) {
    return assessment.findings().stream()
        .filter(
            finding ->
                finding.code() == FindingCode.PROBE_MISMATCH && finding.severity() != Severity.INFO)
        .filter(finding -> isUser(assessment.resources().get(finding.resource())))
        .findFirst()
        .map(finding -> Reply.of(GateStatus.FAIL, finding.message()))
        .orElse(null);
  }

  private Stream<ResourceStatus> users(Assessment assessment) {
    return assessment.resources().values().stream().filter(this::isUser);
  }

  private boolean isUser(@Nullable ResourceStatus status) {
    return status != null
        && status.key().type() == ResourceType.LISTENER
        && status.serving()
        && status.references().contains(secret);
  }

  private @Nullable Reply rival(Assessment assessment, Certificate wanted) {
    Function<String, List<Certificate>> certificatesOf =
        name -> {
          ResourceStatus other =
              assessment.resources().get(new ResourceKey(ResourceType.SECRET, name));
          return other == null || other.state() != ResourceState.EFFECTIVE
              ? List.of()
              : TlsMaterial.certificatesIn(other.live());
        };
    for (ResourceStatus listener : users(assessment).toList()) {
      Optional<RivalChains.Rival> rival =
          Optional.ofNullable(listener.live())
              .flatMap(
                  live ->
                      new RivalChains(live, secret.name(), wanted, certificatesOf)
                          .find(serverName));
      if (rival.isPresent()) {
        return describe(rival.get(), listener.key());
      }
    }
    return null;
  }

  private Reply describe(RivalChains.Rival rival, ResourceKey listener) {
    String clients =
        rival.serverName().isEmpty()
            ? "some clients"
            : "clients that ask for " + rival.serverName();
    String words =
        "On "
            + listener.described()
            + ", "
            + clients
            + (rival.isCertain()
                ? " reach no filter chain with " + secret.described()
                : " may reach a filter chain with another certificate");
    return rival.isCertain() && serverName != null
        ? Reply.of(GateStatus.FAIL, words + ".")
        : Reply.of(
            GateStatus.UNKNOWN,
            words + (rival.isCertain() ? "; serverName= asks about one name." : "."));
  }

  private boolean isWanted(Certificate certificate) {
    return (serial == null || serial.equals(certificate.serial()))
        && (sha256 == null || sha256.equals(certificate.sha256()));
  }
}

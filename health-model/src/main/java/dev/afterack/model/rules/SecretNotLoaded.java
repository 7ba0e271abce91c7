package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Handshakes;
import dev.afterack.model.analysis.SecretBlame;
import dev.afterack.model.analysis.SecretLoad;
import dev.afterack.model.analysis.SecretLoad.Result;
import dev.afterack.model.analysis.SecretLoads;
import dev.afterack.model.analysis.SecretUpdates;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The newest secret is not what all of its users have loaded, whatever was ACKed. */
final class SecretNotLoaded implements Rule {
  private static final String SEND_ALL =
      "then send all secrets again. An ACK of the same contents proves nothing.";

  @Override
  public FindingCode code() {
    return FindingCode.SECRET_NOT_LOADED;
  }

  @Override
  public void check(Scene scene, Report report) {
    SecretLoads loads = SecretLoads.of(scene);
    loads.all().forEach(load -> describe(scene, load, report));
    SecretBlame blame = SecretBlame.of(scene);
    List<Claim> causes = new ArrayList<>();
    for (ResourceKey key : blame.culprits().keySet()) {
      SecretLoad load = Objects.requireNonNull(loads.get(key));
      if (!load.isFault() && load.result() != Result.SUSPECT) {
        causes.add(blame.withVictims(refusedUnseen(scene, key)));
      } else if (!SecretUpdates.rotationFailed(scene, key)) {
        causes.add(blame.withVictims(notLoaded(scene, load)));
      }
    }
    if (!blame.suspects().isEmpty()) {
      causes.add(oneOfSeveral(scene, blame.suspects()));
    }
    List<ResourceKey> skipped = new ArrayList<>();
    for (Node node : scene.graph().nodes(ResourceType.SECRET)) {
      ResourceKey key = node.key();
      Dumped active = node.active();
      if (!scene.graph().isInUse(key) || scene.isStarting()) {
        continue;
      }
      if (active == null) {
        if (wasSentInVain(scene, key)) {
          report.raise(neverTaken(scene, key));
        }
      } else if (loads.get(key) == null && SecretUpdates.refusedUnseen(scene, key)) {
        causes.add(refusedUnseen(scene, key));
      } else if (wasSkipped(scene, key, active)) {
        skipped.add(key);
      }
    }
    causes.forEach(report::raise);
    skipped.forEach(key -> reportSkipped(scene, report, key, causes));
  }

  private static void describe(Scene scene, SecretLoad load, Report report) {
    SecretLoads loads = SecretLoads.of(scene);
    if (load.result() == Result.LOADED) {
      report.prove(
          load.key(),
          "Loaded by "
              + Sentences.resources(load.users())
              + ", as /certs shows: "
              + SecretWords.serials(load.delivered())
              + ".");
    } else if (!load.isFault() && Handshakes.of(scene).prove(load.key())) {
      report.prove(
          load.key(),
          "Served by "
              + Sentences.resources(load.users())
              + ", as handshakes show: "
              + SecretWords.serials(load.delivered())
              + ".");
    } else if (load.result() == Result.UNPROVEN) {
      report.mark(load.key(), ResourceState.UNVERIFIED, load.why());
    } else {
      report.serving(load.key(), load.loaded() > 0 || !loads.older(load).isEmpty());
    }
  }

  private Claim notLoaded(Scene scene, SecretLoad load) {
    ResourceKey key = load.key();
    String delivered = "was delivered with " + SecretWords.serials(load.delivered());
    String fault = delivered + " but is not loaded";
    String fix = "Correct it, " + SEND_ALL;
    if (load.result() == Result.CORRUPT) {
      fault = "holds a certificate that cannot be read, and is not loaded";
      fix = "Deliver valid PEM certificates, " + SEND_ALL;
    } else if (load.loaded() > 0) {
      fault =
          delivered
              + ", which only "
              + load.loaded()
              + " of "
              + load.expected()
              + " TLS contexts have loaded";
      fix =
          "Check that its key belongs to it. If so, Envoy stopped at another bad secret: it ignores the same contents, so deliver a changed secret or change the filter chains that lack it.";
    } else if (!load.isAuthority()) {
      fault += ", most likely because its key does not match";
      fix = "Check that the private key belongs to this certificate, " + SEND_ALL;
    }
    String nack = nackText(scene, key);
    boolean refused = !nack.isEmpty() || Subscriptions.total(scene, key, "update_rejected") > 0;
    return SecretWords.withEvidence(
            scene,
            load,
            new Claim(
                code(),
                key,
                key.described() + " " + fault + "; " + SecretWords.traffic(scene, load) + "."))
        .state(refused ? ResourceState.REJECTED : ResourceState.FAILED)
        .excerpt(Claim.CSDS, nack)
        .fix(fix);
  }

  private Claim oneOfSeveral(Scene scene, List<ResourceKey> suspects) {
    Claim claim =
        new Claim(
                code(),
                ResourceKey.PROXY,
                "At least one of "
                    + Sentences.resources(suspects)
                    + " is bad and not loaded, and /certs cannot show which; new connections that need it get the old certificate, or fail if there is none.")
            .related(suspects)
            .fix("Check that each private key belongs to its certificate, " + SEND_ALL);
    for (ResourceKey key : suspects) {
      SecretLoad load = Objects.requireNonNull(SecretLoads.of(scene).get(key));
      claim
          .impact(load.users())
          .excerpt(
              "/certs",
              key
                  + ": "
                  + SecretWords.serials(load.delivered())
                  + ", in "
                  + load.loaded()
                  + " of "
                  + Sentences.count(load.expected(), "TLS context"))
          .mark(
              key,
              ResourceState.UNVERIFIED,
              "It may be the secret that is bad; Envoy's log or a handshake would tell.");
    }
    return claim;
  }

  private Claim refusedUnseen(Scene scene, ResourceKey key) {
    return refused(
            scene,
            key,
            "was refused in its newest version, as with a wrong key or a missing file; "
                + Sentences.resources(users(scene, key))
                + " cannot use that version")
        .fix("Check its key and the files that it names, " + SEND_ALL);
  }

  /** A NACK counts against every subscribed secret, so only CSDS can rule out that it was sent. */
  private static boolean wasSentInVain(Scene scene, ResourceKey key) {
    Intended intended = scene.intended(key);
    Delivery delivery = intended == null ? Delivery.UNKNOWN : intended.delivery();
    return scene.graph().edgesTo(key).stream().anyMatch(scene.graph()::isNeeded)
        && switch (delivery) {
          case NACKED -> true;
          case ABSENT, NOT_SENT -> false;
          case ACKED, SENT, UNKNOWN -> Subscriptions.total(scene, key, "update_rejected") > 0;
        };
  }

  private Claim neverTaken(Scene scene, ResourceKey key) {
    return refused(
            scene,
            key,
            "has not been loaded since Envoy refused a secret update: it is invalid, names a missing file, or was skipped after a bad one; connections on "
                + Sentences.resources(users(scene, key))
                + " that need it fail")
        .fix("Correct the secret that Envoy's log names, " + SEND_ALL);
  }

  /** A secret that fails to load shows in the dump, so one that does not show was never tried. */
  private static boolean wasSkipped(Scene scene, ResourceKey key, Dumped active) {
    Intended intended = scene.intended(key);
    return intended != null
        && intended.delivery() == Delivery.NACKED
        && intended.error().contains("Failed to load")
        && Comparison.of(key.type(), intended.content(), active.content()).likeness()
            == Likeness.DIFFERENT;
  }

  private void reportSkipped(Scene scene, Report report, ResourceKey key, List<Claim> causes) {
    String fault =
        "was skipped, because Envoy stopped at a bad secret in the same response; its older version stays in use on "
            + Sentences.resources(users(scene, key));
    if (causes.isEmpty()) {
      report.raise(refused(scene, key, fault).fromIntent().fix("Send it again."));
    } else {
      causes.get(0).impact(List.of(key)).mark(key, ResourceState.REJECTED, "It " + fault + ".");
    }
  }

  private Claim refused(Scene scene, ResourceKey key, String fault) {
    String stats = Subscriptions.prefixes(scene, key).get(0);
    return new Claim(code(), key, key.described() + " " + fault + ".")
        .state(ResourceState.REJECTED)
        .related(users(scene, key))
        .excerpt(
            "/stats", scene.counters().excerpt(stats + "update_rejected", stats + "update_success"))
        .excerpt(Claim.CSDS, nackText(scene, key));
  }

  private static List<ResourceKey> users(Scene scene, ResourceKey key) {
    return scene.graph().edgesTo(key).stream().map(Edge::from).distinct().toList();
  }

  private static String nackText(Scene scene, ResourceKey key) {
    Intended intended = scene.intended(key);
    return intended == null ? "" : intended.error();
  }
}

package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Claim;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * What became of the refused response of one type.
 *
 * @param culprits the resources that were refused, each with Envoy's reason where it is known
 * @param heldBack the others that are not in effect; without culprits, one of these is to blame
 * @param suspects those that may have been refused, where the evidence cannot tell them apart
 * @param applied those that the response changed anyway
 * @param removed those that it removed anyway
 * @param forgotten the culprits whose NACK a later ACK of something else has hidden
 * @param nackText empty without CSDS
 * @param excerpts the evidence, by source
 */
public record Refusal(
    ResourceType type,
    SortedMap<ResourceKey, String> culprits,
    List<ResourceKey> heldBack,
    List<ResourceKey> suspects,
    List<ResourceKey> applied,
    List<ResourceKey> removed,
    Set<ResourceKey> forgotten,
    String nackText,
    boolean fromIntent,
    Map<String, String> excerpts) {

  /** Adds the evidence to a claim about this refusal. */
  public Claim support(Claim claim) {
    excerpts.forEach(claim::excerpt);
    return fromIntent ? claim.fromIntent() : claim;
  }
}

package dev.afterack.model;

/**
 * Evidence that is lacking for a proxy.
 *
 * @param evidence a short name for it, such as {@code csds} or {@code /certs}
 * @param effect what cannot be told without it
 * @param fix how to turn it on
 */
public record BlindSpot(String evidence, String effect, String fix) {}

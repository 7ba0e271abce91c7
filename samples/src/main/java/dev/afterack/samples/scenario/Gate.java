package dev.afterack.samples.scenario;

/** A gate's answer. */
public record Gate(int http, String status, String reason) {}

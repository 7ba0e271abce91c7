package dev.afterack.model;

import java.util.Map;

/** A proxy as the fleet knows it. */
public record Proxy(String id, Map<String, String> labels, Assessment assessment) {}

package dev.afterack.samples.testbed;

/** The two variants of ADS. */
public enum Protocol {
  STATE_OF_THE_WORLD("GRPC"),
  DELTA("DELTA_GRPC");

  final String apiType;

  Protocol(String apiType) {
    this.apiType = apiType;
  }
}

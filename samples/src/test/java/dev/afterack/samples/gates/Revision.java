package dev.afterack.samples.gates;

import dev.afterack.samples.testbed.Certificate;

/** What makes one push's contents its own: a path to route or deny, and a certificate. */
record Revision(int number, Certificate certificate) {
  static final String HOST = "shop.test";
  private static final Certificate AUTHORITY = Certificate.authority("Shop CA");

  static Revision numbered(int number) {
    return new Revision(number, AUTHORITY.issue(HOST));
  }

  /** No revision's path is part of another's. */
  String path() {
    return "/rev-%06d".formatted(number);
  }
}

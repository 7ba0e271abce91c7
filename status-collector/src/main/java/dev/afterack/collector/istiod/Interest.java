package dev.afterack.collector.istiod;

/** Why a proxy's intended contents are wanted, most urgent first. */
public enum Interest {
  /** A gate waits for it. */
  AWAITED,
  /** Something about it is faulty or pending. */
  SUSPECT,
  /** Its admin API is polled, so there are live contents to compare with. */
  POLLED,
  /** Only istiod knows it. */
  LISTED,
  /** It is not in the fleet, and costs no dump. */
  NONE
}

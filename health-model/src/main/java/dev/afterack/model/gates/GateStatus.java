package dev.afterack.model.gates;

import dev.afterack.model.Word;

/** A gate's answer. Where proxies differ, the one declared first is reported. */
public enum GateStatus implements Word {
  FAIL,
  UNKNOWN,
  PENDING,
  PASS
}

package dev.afterack.model;

/**
 * A user's own severity for some findings. To ignore one is to make it {@code info}: it stays
 * visible, and the resource keeps its state.
 *
 * @param resources {@code TYPE/NAME}, in which {@code *} stands for any text
 */
public record SeverityOverride(
    FindingCode code, Selector proxies, String resources, Severity severity, String reason) {

  /** The pattern that matches every subject. */
  public static final String ANY_RESOURCE = "*";

  /**
   * Checks a resource pattern.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static String checkPattern(String pattern) {
    int slash = pattern.indexOf('/');
    if (pattern.equals(ANY_RESOURCE) || pattern.startsWith("*/")) {
      return pattern;
    }
    if (slash < 0) {
      throw new IllegalArgumentException(
          pattern + " (expected: TYPE/NAME, such as cluster/outbound|*)");
    }
    return Word.parse(ResourceType.class, pattern.substring(0, slash)).word()
        + pattern.substring(slash);
  }

  public boolean covers(Problem problem) {
    return problem.code() == code && matches(resources, problem.resource());
  }

  /**
   * Whether a resource pattern matches. Each literal part is taken at its first place, which is
   * right for a glob and takes linear time.
   */
  public static boolean matches(String pattern, ResourceKey resource) {
    String subject = resource.toString();
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1) {
      return subject.equals(pattern);
    }
    if (!subject.startsWith(parts[0])) {
      return false;
    }
    int from = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = subject.indexOf(parts[i], from);
      if (found < 0) {
        return false;
      }
      from = found + parts[i].length();
    }
    return subject.substring(from).endsWith(parts[parts.length - 1]);
  }
}

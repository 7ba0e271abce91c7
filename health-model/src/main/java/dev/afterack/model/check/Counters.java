package dev.afterack.model.check;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A proxy's stats: their values, their movement since the poll before, and what is hidden. */
public final class Counters {
  private static final Function<Value, String> CLUSTER_PREFIX = Counters::prefixOf;

  private final @Nullable Stats now;
  private final @Nullable Stats before;
  private final StatsMatcher matcher;
  private final Pattern fetched;

  Counters(AdminEvidence admin, @Nullable AdminEvidence earlier, Pattern fetched) {
    this.now = admin.stats();
    this.before = earlier == null ? null : earlier.stats();
    this.matcher = StatsMatcher.of(admin.process());
    this.fetched = fetched;
  }

  /** The part of a cluster's stat names up to the stat itself, such as {@code cluster.shop.}. */
  public static String prefixOf(Content cluster) {
    return cluster.derived(CLUSTER_PREFIX);
  }

  public static String prefixOf(Value cluster) {
    return "cluster."
        + Stats.sanitize(cluster.get("alt_stat_name").textOr(cluster.get("name").text()))
        + ".";
  }

  /**
   * Whether the stat's value is known, which for an absent one means that it is zero. A name with a
   * line feed cannot be read from {@code /stats}.
   */
  public boolean shows(String name) {
    return now != null
        && (has(name) || (!now.isExcerpt() && name.indexOf('\n') < 0 && matcher.admits(name)));
  }

  public boolean has(String name) {
    return current().has(declared(name));
  }

  /** Zero if absent or hidden. */
  public long value(String name) {
    return current().value(declared(name));
  }

  public boolean isKnownZero(String name) {
    return shows(name) && value(name) == 0;
  }

  /** Whether any stat whose name ends so is above zero. */
  public boolean countsAny(String suffix) {
    return current().countsAny(suffix);
  }

  /** Whether there is an earlier poll of this process to measure movement against. */
  public boolean hasBaseline() {
    return now != null && before != null;
  }

  /** How far a counter rose since the poll before; zero at the first poll. */
  public long rise(String name) {
    if (before == null) {
      return 0;
    }
    long value = value(name);
    long earlier = before.value(name);
    // A counter starts again when the resource that owned it is removed and added back.
    return value >= earlier ? value - earlier : value;
  }

  /** A text readout, such as {@code version_text}; empty if absent. */
  public String text(String name) {
    return current().text(name);
  }

  /** The names of the counters and gauges that begin with a prefix, sorted. */
  public List<String> names(String prefix) {
    return current().names(prefix);
  }

  public StatNames names() {
    return current().names();
  }

  /** The stats as {@code /stats} lists them, for a finding's evidence. */
  public String excerpt(String... names) {
    return Arrays.stream(names)
        .filter(this::shows)
        .map(name -> name + ": " + value(name))
        .collect(Collectors.joining("\n"));
  }

  private Stats current() {
    return now == null ? Stats.EMPTY : now;
  }

  private String declared(String name) {
    assert fetched.matcher(name.replaceAll("\\R", "_")).find()
        : name + " is read, but no rule lists it in stats()";
    return name;
  }
}

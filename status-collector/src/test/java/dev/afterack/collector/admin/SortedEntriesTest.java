package dev.afterack.collector.admin;

import static dev.afterack.collector.wire.ConfigDump.ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SortedEntriesTest {
  private static final Content CONTENT = Content.of(Struct.EMPTY);

  private static List<Dumped> entries(Random random) {
    return Stream.generate(
            () ->
                new Dumped(
                    "n" + random.nextInt(5),
                    random.nextInt(4) > 0 ? Phase.ACTIVE : Phase.WARMING,
                    "v" + random.nextInt(2),
                    null,
                    CONTENT))
        .limit(random.nextInt(12))
        .distinct()
        .sorted(ORDER)
        .toList();
  }

  @Property(seed = "1", tries = 300)
  void mergingEqualsSortingAfresh(@ForAll long seed) {
    Random random = new Random(seed);
    List<Dumped> known = entries(random);
    List<Dumped> fresh = entries(random);
    Predicate<Dumped> asked = entry -> entry.name().matches("n[024]");

    assertThat(SortedEntries.merged(known, fresh, asked))
        .isEqualTo(
            Stream.concat(known.stream().filter(asked.negate()), fresh.stream().filter(asked))
                .sorted(ORDER)
                .toList());
  }

  @Property(seed = "1", tries = 300)
  void everyEqualEntryStaysTheKnownObject(@ForAll long seed) {
    Random random = new Random(seed);
    List<Dumped> known = entries(random);
    List<Dumped> fresh = entries(random);

    assertThat(SortedEntries.reusing(known, fresh))
        .isEqualTo(fresh)
        .filteredOn(known::contains)
        .allSatisfy(entry -> assertThat(entry).isSameAs(known.get(known.indexOf(entry))));
  }
}

package dev.afterack.collector.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AnyOfTest {
  private static final List<String> PIECES = List.of("a", "b", "|", ".", "\\", "😀", "😁");

  private static String name(Random random, int maxPieces) {
    return random
        .ints(1 + random.nextInt(maxPieces), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  @Property(seed = "1", tries = 300)
  void matchesItsNamesAndNoOthers(@ForAll long seed) {
    Random random = new Random(seed);
    Set<String> names = new HashSet<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      names.add(name(random, 3));
    }

    String pattern = "<" + AnyOf.names(names).pattern() + ">";

    assertThat(Stream.concat(names.stream(), Stream.generate(() -> name(random, 3)).limit(50)))
        .allMatch(name -> ("<" + name + ">").matches(pattern) == names.contains(name));
  }

  @Property(seed = "1", tries = 50)
  void batchesHoldEachNameOnceAndFitEnvoysLimit(@ForAll long seed) {
    Random random = new Random(seed);
    Set<String> names =
        Stream.generate(() -> "outbound|80||" + name(random, 9) + ".svc")
            .limit(1 + random.nextInt(300))
            .collect(Collectors.toSet());

    List<List<String>> batches = AdminPaths.batches(names);

    assertThat(batches.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(batches).allMatch(batch -> AnyOf.names(batch).instructions() < 100);
  }
}

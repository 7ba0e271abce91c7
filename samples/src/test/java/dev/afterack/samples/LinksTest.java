package dev.afterack.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LinksTest {
  @Test
  void everyLinkWithinTheManualLeadsSomewhere() {
    Map<Path, Docs> pages = new HashMap<>();
    Docs.all().forEach(page -> pages.put(Docs.ROOT.resolve(page.name()).normalize(), page));
    List<String> broken = new ArrayList<>();
    pages.forEach(
        (file, page) -> {
          for (String link : Docs.found("]\\((?!\\w+:)([^)\\s]+)\\)", page.text())) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]).normalize();
            Docs other = pages.get(target);
            if (!Files.exists(target)
                || (parts.length > 1 && other != null && !other.anchors().contains(parts[1]))) {
              broken.add(page + ": " + link);
            }
          }
        });
    assertThat(pages).isNotEmpty();
    assertThat(broken).isEmpty();
  }
}

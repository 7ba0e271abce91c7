package dev.afterack.collector.saved;

import dev.afterack.model.evidence.Intent;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a set of files holds.
 *
 * @param notes the files that were skipped, or that could not be attributed, and why
 * @param unread why each source that gave no answer to a snapshot gave none
 */
public record SavedFiles(
    List<SavedProxy> proxies, List<SavedPage> pages, List<String> notes, List<String> unread) {

  /**
   * Reads files and directories, and standard input for {@code -}. Nothing unredacted is kept.
   *
   * @throws UnusableFileException if a file is damaged, one that was named is not Envoy's, or none
   *     gives any evidence
   */
  public static SavedFiles read(List<String> names, InputStream standardInput) {
    List<String> notes = new ArrayList<>();
    List<Page> pages = new FileWalk(standardInput, notes::add).read(names);
    List<SavedProxy> proxies = new ArrayList<>();
    List<SavedPage> described = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    Map<String, Intent> intents = new TreeMap<>();
    List<Page> ofProxies = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (Page page : pages) {
      if (page.body() instanceof Page.Csds csds) {
        csds.nodes().forEach((id, intent) -> intents.merge(id, intent, SavedFiles::newer));
      } else if (page.body() instanceof Page.Bundle bundle) {
        for (SavedProxy proxy : bundle.snapshot().proxies()) {
          String id = unused(proxy.id(), page.file(), ids);
          proxies.add(
              new SavedProxy(id, proxy.labels(), proxy.address(), proxy.looks(), List.of()));
        }
        unread.addAll(bundle.snapshot().unread());
      } else {
        ofProxies.add(page);
        continue;
      }
      described.add(page.describe(null));
    }
    List<ProxyPages> joined =
        Attribution.of(ofProxies, notes::add).stream().map(ProxyPages::new).toList();
    Map<String, Long> uses = SmallPages.tally(joined.stream().map(ProxyPages::name));
    for (ProxyPages proxy : joined) {
      String file = proxy.pages().get(0).file();
      String name = proxy.name();
      String place = name.equals(proxy.place()) ? file : proxy.place();
      String id =
          unused(
              uses.getOrDefault(name, 0L) > 1 && !name.equals(place) ? name + "@" + place : name,
              file,
              ids);
      proxies.add(proxy.toProxy(id, intents.get(proxy.nodeId())));
      proxy.pages().forEach(page -> described.add(page.describe(id)));
    }
    joined.forEach(proxy -> intents.remove(proxy.nodeId()));
    intents.forEach(
        (node, intent) -> proxies.add(ProxyPages.ofNode(unused(node, "csds", ids), intent)));
    described.sort(Comparator.comparing(SavedPage::file));
    proxies.sort(Comparator.comparing(SavedProxy::id));
    return new SavedFiles(proxies, described, notes, unread);
  }

  private static Intent newer(Intent one, Intent other) {
    return ProxyPages.newestTime(other).isAfter(ProxyPages.newestTime(one)) ? other : one;
  }

  private static String unused(String wanted, String file, Set<String> ids) {
    String id = ids.contains(wanted) && !wanted.endsWith(file) ? wanted + "@" + file : wanted;
    String numbered = id;
    for (int n = 2; !ids.add(numbered); n++) {
      numbered = id + "#" + n;
    }
    return numbered;
  }
}

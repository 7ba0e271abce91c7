package dev.afterack.samples.testbed;

import com.google.protobuf.Message;
import io.envoyproxy.controlplane.cache.VersionedResource;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What the control plane serves to one node. It validates nothing, sends a version once whatever
 * the answer, and trusts the version that a reconnecting Envoy reports.
 */
public final class Xds {
  private record Heard(long push, Answer answer) {}

  private final Object lock;
  private final Consumer<Xds> onPublish;
  private final Map<ResourceType, Shelf> shelves = new EnumMap<>(ResourceType.class);
  private final List<Consumer<String>> staged = new ArrayList<>();
  private final Set<ResourceType> changed = EnumSet.noneOf(ResourceType.class);
  private final Set<ResourceType> toAnswer = EnumSet.noneOf(ResourceType.class);
  private final List<Heard> heard = new ArrayList<>();
  private final Set<Subscription> subscriptions = new HashSet<>();
  private long pushes;
  private long versions;
  private boolean resendsRejected;
  private boolean resendsEndpoints = true;

  Xds(Object lock, Consumer<Xds> onPublish) {
    this.lock = lock;
    this.onPublish = onPublish;
  }

  /** Adds or replaces resources in the next push. */
  public Xds put(Resource... resources) {
    for (Resource resource : resources) {
      Message message = Protos.parse(resource.type(), resource.json());
      synchronized (lock) {
        staged.add(version -> store(resource, message, version));
      }
    }
    return this;
  }

  /** Removes a resource in the next push. */
  public Xds remove(ResourceType type, String name) {
    synchronized (lock) {
      staged.add(
          version -> {
            if (shelf(type).intended.remove(name) == null) {
              throw new TestBedException("there is no " + type.word() + " " + name + " to remove");
            }
            changed.add(type);
            if (type.isWildcard()) {
              toAnswer.add(type);
            }
          });
      return this;
    }
  }

  /** Publishes these and all staged changes under the next version: 1, 2 and so on. */
  public Push push(Resource... resources) {
    synchronized (lock) {
      return pushAs(Long.toString(++versions), resources);
    }
  }

  /**
   * The same under a chosen version. A stream that already has that version is sent nothing, so
   * {@code pushAs(version(type), ...)} changes the intent alone.
   */
  public Push pushAs(String version, Resource... resources) {
    put(resources);
    synchronized (lock) {
      staged.forEach(change -> change.accept(version));
      staged.clear();
      changed.forEach(type -> shelf(type).version = version);
      changed.clear();
      return publish();
    }
  }

  /** Sends the named resources again, or all of that type, with the same contents and version. */
  public Push resend(ResourceType type, String... names) {
    synchronized (lock) {
      forget(type, names.length == 0 ? shelf(type).intended.keySet() : Set.of(names));
      toAnswer.add(type);
      return publish();
    }
  }

  /** Keeps the named resources, or all of that type, from Envoy. They stay intended. */
  public Xds withhold(ResourceType type, String... names) {
    synchronized (lock) {
      shelf(type).silent |= names.length == 0;
      shelf(type).withheld.addAll(List.of(names));
      shelf(type).updateOffer();
      return this;
    }
  }

  /** Stops withholding resources of that type, and sends them. */
  public Push release(ResourceType type) {
    synchronized (lock) {
      Shelf shelf = shelf(type);
      if (!shelf.withheld.isEmpty()) {
        forget(type, shelf.withheld);
      }
      shelf.withheld.clear();
      shelf.silent = false;
      toAnswer.add(type);
      return publish();
    }
  }

  /** Whether a NACK is answered with the same response again, as most servers do. Off at first. */
  public void resendRejected(boolean on) {
    synchronized (lock) {
      resendsRejected = on;
    }
  }

  /** Whether a changed cluster is followed by its endpoints, as xDS requires. On at first. */
  public void resendEndpointsWithClusters(boolean on) {
    synchronized (lock) {
      resendsEndpoints = on;
    }
  }

  /** The version under which that type was last pushed. */
  public String version(ResourceType type) {
    synchronized (lock) {
      return shelf(type).version;
    }
  }

  /** Every ACK and NACK so far, oldest first. */
  public List<Answer> answers() {
    synchronized (lock) {
      return heard.stream().map(Heard::answer).toList();
    }
  }

  Optional<Answer> firstAnswerSince(long push, ResourceType type) {
    synchronized (lock) {
      return heard.stream()
          .filter(one -> one.push() >= push && one.answer().type() == type)
          .map(Heard::answer)
          .findFirst();
    }
  }

  // The callers of everything below hold the lock.

  Shelf shelf(ResourceType type) {
    return shelves.computeIfAbsent(type, Shelf::new);
  }

  long latestPush() {
    return pushes;
  }

  boolean resendsRejected() {
    return resendsRejected;
  }

  void hear(long push, Answer answer) {
    heard.add(new Heard(push, answer));
  }

  void subscribe(Subscription subscription) {
    subscriptions.add(subscription);
  }

  void unsubscribe(Subscription subscription) {
    subscriptions.remove(subscription);
  }

  private void store(Resource resource, Message message, String version) {
    shelf(resource.type())
        .intended
        .put(resource.name(), VersionedResource.create(message, version));
    changed.add(resource.type());
    if (!shelf(resource.type()).silent
        && !shelf(resource.type()).withheld.contains(resource.name())) {
      toAnswer.add(resource.type());
    }
    if (resendsEndpoints && message instanceof Cluster cluster && cluster.hasEdsClusterConfig()) {
      String service = cluster.getEdsClusterConfig().getServiceName();
      String endpoints = service.isEmpty() ? cluster.getName() : service;
      subscriptionsTo(ResourceType.ENDPOINTS).stream()
          .filter(subscription -> subscription.wants(endpoints))
          .forEach(subscription -> subscription.forget(Set.of(endpoints)));
    }
  }

  private void forget(ResourceType type, Set<String> names) {
    subscriptionsTo(type).forEach(subscription -> subscription.forget(names));
  }

  private List<Subscription> subscriptionsTo(ResourceType type) {
    return subscriptions.stream().filter(subscription -> subscription.type() == type).toList();
  }

  private Push publish() {
    var push = new Push(this, ++pushes, Set.copyOf(toAnswer));
    toAnswer.clear();
    shelves.values().forEach(Shelf::updateOffer);
    onPublish.accept(this);
    for (ResourceType type : ResourceType.values()) {
      subscriptionsTo(type).forEach(Subscription::sendWhatIsDue);
    }
    return push;
  }
}

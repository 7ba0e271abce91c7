package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import java.util.function.Consumer;

/** Starts polling a source. Answers may come on any thread. */
interface Pollers {
  Watch admin(AdminAddress address, Consumer<Feed<AdminEvidence>> onFeed);

  Watch csds(CsdsSource source, Consumer<Feed<CsdsSnapshot>> onFeed);

  /** The two things that can be done with a source that is being polled. */
  record Watch(Runnable pollSoon, Runnable close) {}
}

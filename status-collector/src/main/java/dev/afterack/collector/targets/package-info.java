/** Which proxies to poll: admin addresses and the targets file. */
@NullMarked
package dev.afterack.collector.targets;

import org.jspecify.annotations.NullMarked;

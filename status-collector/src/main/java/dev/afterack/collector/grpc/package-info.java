/** Polls proxyless gRPC applications, through their own CSDS. */
@NullMarked
package dev.afterack.collector.grpc;

import org.jspecify.annotations.NullMarked;

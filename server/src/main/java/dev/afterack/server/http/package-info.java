/** The API, gates, metrics and dashboard over HTTP. */
@NullMarked
package dev.afterack.server.http;

import org.jspecify.annotations.NullMarked;

package dev.afterack.server.config;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the command line said. A null is left to the config file or the default. */
public record Flags(
    @Nullable Path config,
    Sources sources,
    @Nullable ListenAddress listen,
    @Nullable Path data,
    @Nullable Duration interval,
    @Nullable Duration grace) {}

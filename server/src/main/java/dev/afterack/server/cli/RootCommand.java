package dev.afterack.server.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** {@code afterack} without its commands, and what each of them inherits from it. */
@Command(
    name = "afterack",
    description = "Tells whether the config that Envoy ACKed is really in effect.",
    mixinStandardHelpOptions = true,
    versionProvider = AfterackCommand.VersionText.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    sortSynopsis = false)
class RootCommand {}

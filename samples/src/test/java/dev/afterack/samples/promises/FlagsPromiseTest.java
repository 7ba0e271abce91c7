package dev.afterack.samples.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.afterack.samples.Docs;
import dev.afterack.samples.demo.Demo;
import dev.afterack.server.cli.AfterackCommand;
import dev.afterack.server.cli.ServeCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Commands and flags, from picocli's model of them. */
class FlagsPromiseTest {
  private final Docs page = Docs.page("cli.md");
  private final List<CommandSpec> commands = withSubcommands(parser().getCommandSpec()).toList();

  @Test
  void commandsFlagsAndTheirWordsAreKept() throws IOException {
    List<String> names = new ArrayList<>();
    for (CommandSpec command : commands) {
      String name = command.qualifiedName();
      names.add(name);
      command.positionalParameters().forEach(each -> names.add(name + " ARGUMENT"));
      for (OptionSpec option : command.options()) {
        for (String flag : option.names()) {
          names.add(name + " " + flag + (option.arity().min() > 0 ? " VALUE" : ""));
        }
        String flag = name + " " + option.longestName();
        if (option.isMultiValue()) {
          names.add(flag + " repeats");
        }
        if (option.paramLabel().matches("[a-z-]+(\\|[a-z-]+)+")) {
          names.addAll(Names.words(flag, Stream.of(option.paramLabel().split("\\|"))));
        }
        Docs.found("(AFTERACK_\\w+)", String.join(" ", option.description()))
            .forEach(variable -> names.add(flag + " falls back on " + variable));
      }
    }
    names.addAll(
        Names.words("afterack wait GATE", Names.offeredBy(Cli.run("wait").err()).stream()));
    Released.FLAGS.assertKeptBy(names);
  }

  @Test
  void eachCommandsSectionHasItsFlagsAndNoOther() {
    Set<String> everyFlag = new TreeSet<>();
    commands.forEach(command -> everyFlag.addAll(command.optionsMap().keySet()));
    assertThat(Names.without(flagsIn(page.text()), everyFlag))
        .as("flags in %s that no command has", page)
        .isEmpty();

    for (CommandSpec command :
        parser().getCommandSpec().subcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .toList()) {
      Set<String> real = new TreeSet<>();
      withSubcommands(command).forEach(each -> real.addAll(each.optionsMap().keySet()));
      Docs section = sectionOf(command);
      String shared =
          page.sections().stream()
              .filter(other -> !other.name().startsWith("afterack "))
              .filter(other -> section.text().contains("](#" + Docs.anchorOf(other.name()) + ")"))
              .map(Docs::text)
              .collect(Collectors.joining());
      assertThat(Names.without(real, flagsIn(section.text() + shared + " -h --help -V --version")))
          .as("flags of %s that its section of %s lacks", section, page)
          .isEmpty();
      assertThat(Names.without(flagsIn(String.join(" ", column(section, "Flag"))), real))
          .as("flags in the table of %s that it does not have", section)
          .isEmpty();
    }
  }

  @Test
  void statedDefaultsAreThoseOfTheHelpAndOfServe() {
    int stated = 0;
    for (CommandSpec command : commands) {
      if (command.parent() == null) {
        continue;
      }
      List<String> flags = column(sectionOf(command), "Flag");
      List<String> defaults = column(sectionOf(command), "Default");
      for (int i = 0; i < defaults.size(); i++) {
        String flag = flagsIn(flags.get(i)).stream().findFirst().orElseThrow();
        OptionSpec option = command.findOption(flag);
        if (option != null && defaults.get(i).matches("`[^`]+`")) {
          String value = defaults.get(i).replace("`", "");
          assertThat(String.join(" ", option.description()))
              .as("the help of %s %s", command.qualifiedName(), flag)
              .containsIgnoringCase("default: " + value);
          if (command.name().equals("serve")) {
            assertThat(ServeCommand.settingsFrom(flag, value))
                .as("serve %s %s", flag, value)
                .isEqualTo(ServeCommand.settingsFrom());
          }
          stated++;
        }
      }
    }
    assertThat(stated).isPositive();
  }

  @Test
  void theManualsCommandsParse() {
    int parsed = 0;
    for (Docs any : Docs.all()) {
      String examples = String.join("", any.examples("sh|console")).replace("\\\n", " ");
      for (String line : Docs.found("(?m)(?:^|[$|] )(?:\\./)?afterack (?!bench)(.*)", examples)) {
        String[] args =
            Docs.found("((?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+)", line.replaceFirst(" [#|&>;].*", ""))
                .stream()
                .map(word -> word.replaceAll("['\"]", ""))
                .toArray(String[]::new);
        assertThatCode(() -> parser().parseArgs(args))
            .as("%s: afterack %s", any, line)
            .doesNotThrowAnyException();
        parsed++;
      }
    }
    assertThat(parsed).isPositive();
  }

  /** The launcher hands {@code demo} to another jar. */
  private static CommandLine parser() {
    CommandLine line = new CommandLine(AfterackCommand.class);
    line.getCommandSpec().removeSubcommand("demo");
    CommandSpec demo = CommandSpec.forAnnotatedObject(Demo.class).name("demo");
    return line.addSubcommand(demo);
  }

  private static Stream<CommandSpec> withSubcommands(CommandSpec command) {
    return Stream.concat(
        Stream.of(command),
        command.subcommands().values().stream()
            .flatMap(below -> withSubcommands(below.getCommandSpec())));
  }

  private Docs sectionOf(CommandSpec command) {
    String top = command.qualifiedName().replaceFirst("^(\\S+ \\S+).*", "$1");
    return page.sections().stream()
        .filter(section -> (section.name() + " ").startsWith(top + " "))
        .findFirst()
        .orElseThrow(() -> new AssertionError(page + " has no section " + top));
  }

  private static List<String> column(Docs section, String heading) {
    return section.tables().stream()
        .filter(table -> table.firstHeading().equals("Flag"))
        .flatMap(table -> table.rows().stream())
        .map(row -> row.getOrDefault(heading, ""))
        .toList();
  }

  private static List<String> flagsIn(String text) {
    return Docs.found("(?<![\\w-])(--[a-z][\\w-]*|-[a-zA-Z]\\b)", text.replace("java -jar", ""));
  }
}

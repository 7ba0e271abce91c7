package dev.afterack.server.cli;

import dev.afterack.model.gates.Gate;
import dev.afterack.server.config.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The gates' parameters as flags. Their values are judged by the gates themselves. */
final class GateOptions implements IModelTransformer {
  /** A parameter of one gate or more. Without a label it is true or false. */
  private record Flag(String parameter, String label, String gates, String description) {
    String name() {
      return "--" + parameter.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    boolean isOf(String gate) {
      return gates.isEmpty() || gates.contains(gate);
    }
  }

  private static final List<Flag> FLAGS =
      List.of(
          new Flag(
              "resource",
              "TYPE/NAME",
              "traffic, effective",
              "what to ask about. Repeatable for traffic."),
          new Flag(
              "baseline", "SELECTOR", "traffic", "discount problems that these proxies have too."),
          new Flag(
              "contains", "TEXT", "effective", "the live contents have this text. Repeatable."),
          new Flag("absent", "TEXT", "effective", "the live contents lack this text. Repeatable."),
          new Flag("version", "V", "effective", "the contents of this xDS version."),
          new Flag("digest", "D", "effective", "the contents with this digest."),
          new Flag("changedSince", "TIME", "effective", "contents that changed after this time."),
          new Flag("intended", "", "effective", "the contents that the control plane intends."),
          new Flag(
              "drained", "", "effective", "with false, do not wait for old connections to end."),
          new Flag("secret", "NAME", "certificate", "the secret that holds it."),
          new Flag("serial", "HEX", "certificate", "its serial number."),
          new Flag("sha256", "HEX", "certificate", "its SHA-256 fingerprint."),
          new Flag(
              "serverName", "HOST", "certificate", "ask only about clients that send this name."),
          new Flag("proxy", "ID", "", "Ask only this proxy."),
          new Flag("selector", "K=V,...", "", "Ask only the proxies with these labels."),
          new Flag("min", "PERCENT", "", "The share that must pass (default: 100%%)."),
          new Flag("expect", "N", "", "The fewest proxies that must match."));

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (Flag flag : FLAGS) {
      String[] names =
          Stream.of(flag.name(), "--" + flag.parameter()).distinct().toArray(String[]::new);
      OptionSpec.Builder option =
          OptionSpec.builder(names)
              .type(List.class)
              .auxiliaryTypes(String.class)
              .paramLabel(flag.label())
              .description(
                  (flag.gates().isEmpty() ? "" : flag.gates() + ": ") + flag.description());
      if (flag.label().isEmpty()) {
        option.paramLabel("true|false").arity("0..1").fallbackValue("true");
      }
      command.addOption(option.build());
    }
    return command;
  }

  /** The names of the gate's parameters that have a flag. */
  static List<String> parametersOf(String gate) {
    return FLAGS.stream().filter(flag -> flag.isOf(gate)).map(Flag::parameter).toList();
  }

  /**
   * The parameters that were given.
   *
   * @throws BadInputException if the gate would refuse them
   */
  static Map<String, List<String>> read(String gate, CommandSpec command) {
    Map<String, List<String>> parameters = new LinkedHashMap<>();
    for (Flag flag : FLAGS) {
      List<String> values = command.findOption(flag.name()).getValue();
      if (values == null || values.isEmpty()) {
        continue;
      }
      if (!flag.isOf(gate)) {
        List<String> own =
            FLAGS.stream().filter(other -> other.isOf(gate)).map(Flag::name).toList();
        throw new BadInputException(
            flag.name()
                + ": not for the "
                + gate
                + " gate (expected: one of "
                + String.join(", ", own)
                + ")");
      }
      parameters.put(flag.parameter(), values);
    }
    try {
      Gate.named(gate, parameters);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(namingTheFlag(String.valueOf(e.getMessage())));
    }
    return parameters;
  }

  private static String namingTheFlag(String message) {
    return FLAGS.stream()
        .filter(flag -> message.startsWith(flag.parameter() + ":"))
        .map(flag -> flag.name() + message.substring(flag.parameter().length()))
        .findFirst()
        .orElse(message);
  }
}

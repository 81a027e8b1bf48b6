package org.siglake.cli.server;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.settings.ConfigFile;
import org.siglake.settings.InvalidSettingException;
import org.siglake.settings.Setting;
import org.siglake.settings.SettingSource;
import org.siglake.settings.Settings;
import org.siglake.settings.Values;
import org.siglake.settings.Variables;
import org.siglake.tenancy.TenantId;
import picocli.CommandLine;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/**
 * Gives a server command a flag for each setting, and gathers its sources. To picocli it supplies
 * the command's own flags, such as {@code --tenant}, from those sources.
 */
public final class SettingOptions implements IDefaultValueProvider {
  private static final String CONFIG = "config";

  private final CommandLine command;
  private final Map<String, String> environment;
  private @Nullable List<SettingSource> sources;

  private SettingOptions(CommandLine command, Map<String, String> environment) {
    this.command = command;
    this.environment = environment;
  }

  /** Every command takes every setting, so that one set-up serves all, but shows only its own. */
  public static void addTo(
      CommandLine command, Set<String> roles, Map<String, String> environment) {
    Set<String> users = new HashSet<>(roles);
    users.add(command.getCommandName());
    CommandSpec spec = command.getCommandSpec();
    spec.addOption(
        OptionSpec.builder("--" + CONFIG)
            .type(Path.class)
            .paramLabel("FILE")
            .description("A YAML file of settings, under the names of their flags.")
            .build());
    for (Setting setting : Settings.declared().values()) {
      spec.addOption(option(setting).hidden(!setting.isUsedBy(users)).build());
    }
    command
        .setDefaultValueProvider(new SettingOptions(command, environment))
        .registerConverter(Boolean.class, checked(Values::bool))
        .registerConverter(boolean.class, checked(Values::bool))
        .registerConverter(TenantId.class, checked(TenantId::new))
        .registerConverter(
            Duration.class,
            checked(text -> Duration.ofSeconds(Values.number(text, 0, Integer.MAX_VALUE))));
  }

  /** In the order in which they count: the flags, the variables and the file. */
  List<SettingSource> sources() {
    if (sources == null) {
      sources = List.of(flags(), variables().source(), file());
    }
    return sources;
  }

  void warnOfMistypedVariables() {
    variables().warnings().forEach(line -> command.getErr().println("siglake: warning: " + line));
  }

  /** Says where a value that picocli refused is from, if not from the command line. */
  public String originOf(ParameterException refusal) {
    return Optional.ofNullable(refusal.getArgSpec())
        .flatMap(this::entry)
        .filter(entry -> escape(entry).equals(refusal.getValue()))
        .map(SettingSource.Entry::note)
        .orElse("");
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    try {
      return entry(argument).map(SettingOptions::escape).orElse(null);
    } catch (InvalidSettingException e) {
      throw new ParameterException(command, e.getMessage(), e);
    }
  }

  /** For a value whose reader knows its rules. */
  static <T> ITypeConverter<T> checked(Function<String, T> reader) {
    return text -> {
      try {
        return reader.apply(text);
      } catch (IllegalArgumentException | SiglakeException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  private static OptionSpec.Builder option(Setting setting) {
    OptionSpec.Builder option =
        OptionSpec.builder("--" + setting.name())
            .userObject(setting)
            .paramLabel(setting.label())
            .description(setting.help().replace("%", "%%"))
            .defaultValue(setting.defaultText().orElse(null));
    if (setting.isSwitch()) {
      return option.type(Boolean.class).arity("0..1").fallbackValue("true");
    }
    return option.type(setting.isList() ? List.class : String.class).auxiliaryTypes(String.class);
  }

  private Optional<SettingSource.Entry> entry(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)
        || option.userObject() instanceof Setting
        || name(option).equals(CONFIG)) {
      return Optional.empty();
    }
    return Optional.ofNullable(variables().source().entries().get(name(option)))
        .or(() -> Optional.ofNullable(file().entries().get(name(option))));
  }

  private SettingSource flags() {
    Map<String, SettingSource.Entry> flags = new HashMap<>();
    for (OptionSpec option : command.getParseResult().matchedOptions()) {
      if (option.userObject() instanceof Setting setting) {
        Object value = option.getValue();
        Stream<?> texts = value instanceof List<?> list ? list.stream() : Stream.of(value);
        flags.put(
            setting.name(), new SettingSource.Entry(texts.map(String::valueOf).toList(), null));
      }
    }
    return new SettingSource(flags);
  }

  private Variables variables() {
    return new Variables(environment, names());
  }

  private SettingSource file() {
    Path path = command.getCommandSpec().findOption(CONFIG).getValue();
    SettingSource.Entry variable = variables().source().entries().get(CONFIG);
    if (path == null && variable == null) {
      return new SettingSource(Map.of());
    }
    Set<String> keys = names();
    keys.remove(CONFIG);
    return ConfigFile.read(
        path != null ? path : Path.of(requireNonNull(variable).texts().get(0)), keys);
  }

  /** Those of every server command's flags. */
  private Set<String> names() {
    Set<String> names = new HashSet<>();
    for (CommandLine other : command.getParent().getSubcommands().values()) {
      if (other.getCommand() instanceof ServerCommand) {
        other.getCommandSpec().options().stream()
            .filter(option -> !option.usageHelp() && !option.versionHelp())
            .forEach(option -> names.add(name(option)));
      }
    }
    return names;
  }

  private static String name(OptionSpec option) {
    return option.longestName().substring("--".length());
  }

  /** picocli expands what follows a single "$". */
  private static String escape(SettingSource.Entry entry) {
    return entry.texts().get(0).replace("$", "$$");
  }
}

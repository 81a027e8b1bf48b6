package org.siglake.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The environment's say: {@code --data-dir} is SIGLAKE_DATA_DIR. */
public final class Variables {
  private static final String PREFIX = "SIGLAKE_";
  private static final String CLIENTS_TOKEN = PREFIX + "TOKEN";

  /** What Kubernetes sets for each Service whose name starts with "siglake", as NAME=VALUE. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(
          "\\w+_(SERVICE_(HOST|PORT\\w*)=|PORT_\\d+_(TCP|UDP|SCTP)\\w*=|PORT=(tcp|udp|sctp)://)");

  private final Map<String, String> environment;
  private final Set<String> names;

  /**
   * The names are those of every command's flags, since one set of variables may serve them all.
   */
  public Variables(Map<String, String> environment, Set<String> names) {
    this.environment = environment;
    this.names = names;
  }

  public SettingSource source() {
    Map<String, SettingSource.Entry> entries = new HashMap<>();
    for (String name : names) {
      String value = environment.get(variableOf(name));
      if (value != null && (!value.isEmpty() || Setting.isGuard(name))) {
        entries.put(name, new SettingSource.Entry(List.of(value), variableOf(name)));
      }
    }
    return new SettingSource(entries);
  }

  /** One for each variable that was meant to be a setting, without its value. */
  public List<String> warnings() {
    List<String> known = names.stream().map(Variables::variableOf).toList();
    List<String> warnings = new ArrayList<>();
    for (String variable : new TreeSet<>(environment.keySet())) {
      if (Spelling.shout(variable).startsWith(PREFIX)
          && !known.contains(variable)
          && !variable.equals(CLIENTS_TOKEN)
          && !SERVICE_LINK.matcher(variable + "=" + environment.get(variable)).lookingAt()) {
        Spelling.meant(variable.substring(PREFIX.length()), names)
            .map(Variables::variableOf)
            .ifPresent(
                meant ->
                    warnings.add(
                        "%s is no setting, and is ignored. Did you mean %s?"
                            .formatted(variable, meant)));
      }
    }
    return warnings;
  }

  private static String variableOf(String name) {
    return PREFIX + Spelling.shout(name);
  }
}

package org.siglake.settings;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;

/**
 * What one place says of the settings, by their names. A text is read only once the binder asks for
 * it, so a flag can stand in for a bad variable, and is taken letter for letter: a token may hold
 * {@code ${...}}.
 */
public record SettingSource(Map<String, Entry> entries) implements ConfigurationPropertySource {
  private static final ConfigurationPropertyName ROOT =
      ConfigurationPropertyName.of(Settings.PREFIX);

  /**
   * What was given for one name.
   *
   * @param texts one, unless the setting is a list
   * @param origin the variable or the line of a file; null for a flag
   */
  public record Entry(List<String> texts, @Nullable String origin) {
    /** What to append to a refusal. */
    public String note() {
      return origin == null ? "" : " The value is from " + origin + ".";
    }

    /** Without the texts, which may be secrets. */
    @Override
    public String toString() {
      return "Entry[" + origin + "]";
    }
  }

  @Override
  public @Nullable ConfigurationProperty getConfigurationProperty(ConfigurationPropertyName name) {
    if (!ROOT.isParentOf(name)) {
      return null;
    }
    String key = name.getLastElement(ConfigurationPropertyName.Form.DASHED);
    Entry entry = entries.get(key);
    if (entry == null) {
      return null;
    }
    Setting setting = Settings.declared().get(key);
    return new ConfigurationProperty(
        name, setting == null ? entry.texts().get(0) : setting.read(entry), null);
  }

  @Override
  public ConfigurationPropertyState containsDescendantOf(ConfigurationPropertyName name) {
    return name.equals(ROOT)
        ? ConfigurationPropertyState.UNKNOWN
        : ConfigurationPropertyState.ABSENT;
  }
}

package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.siglake.settings.SettingSource;
import org.siglake.settings.Settings;
import org.siglake.wal.WalSettings;
import org.springframework.util.unit.DataSize;

/** Records of settings for parts that a test builds itself. */
public final class TestSettings {
  private TestSettings() {}

  /** The defaults, but for these settings, each as NAME=VALUE. */
  public static <T> T of(Class<T> type, String... settings) {
    Map<String, SettingSource.Entry> entries = new HashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      assertThat(Settings.declared()).containsKey(parts[0]);
      entries.put(parts[0], new SettingSource.Entry(List.of(parts[1]), null));
    }
    return new Settings(List.of(new SettingSource(entries))).bind(type);
  }

  public static WalSettings wal(Path directory, int maxEvents, DataSize maxBytes, Duration maxAge) {
    return new WalSettings(
        directory, directory, maxEvents, maxBytes, maxAge, Duration.ofHours(1), null, false);
  }
}

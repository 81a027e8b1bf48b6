package org.siglake.sql;

import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import com.google.common.base.Strings;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.Flag;
import org.siglake.settings.InvalidSettingException;
import org.siglake.settings.Matches;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** The limits on a statement, and where else it may run. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy(QUERY)
public record SqlSettings(
    @UsedBy({COMPACTOR, QUERY})
        @Name("max-spill-bytes")
        @DefaultValue("10GiB")
        @Flag(help = "The most that the running queries may spill to disk.")
        DataSize maxSpill,
    @Name("max-sql-bytes") @DefaultValue("1MiB") @Flag(help = "The longest query.")
        DataSize maxSqlSize,
    // Nesting is followed by recursion, so the stack bounds it.
    @DefaultValue("200") @Flag(help = "How deeply a query may nest.", max = 500) int maxSqlDepth,
    @Flag(
            help = "The coordinator of a Trino for the jobs that ask for it.",
            label = "URL",
            converter = Url.class)
        @Nullable String trinoUrl,
    @DefaultValue("siglake")
        @Flag(help = "Trino's name for the catalog of Siglake's tables.", label = "NAME")
        @Matches(regex = NAME, otherwise = NO_NAME)
        String trinoCatalog,
    @DefaultValue("siglake")
        @Flag(help = "The user that Siglake is to Trino.", label = "NAME")
        @Matches(regex = NAME, otherwise = NO_NAME)
        String trinoUser,
    @Flag(help = "That user's password, for a Trino with HTTPS. Give it in a variable.")
        @Nullable String trinoPassword) {
  private static final String NAME = "\\p{Graph}+";
  private static final String NO_NAME = "'%s' is not a name of visible ASCII characters";

  public SqlSettings {
    if (trinoPassword != null && !Strings.nullToEmpty(trinoUrl).startsWith("https:")) {
      throw new InvalidSettingException(
          "--trino-password needs a --trino-url with https, or it would be sent in the clear.");
    }
  }

  /** Without the password. */
  @Override
  public String toString() {
    return "SqlSettings[" + trinoUrl + "]";
  }

  /** Empty is none, so that a flag can be given without a value. */
  static final class Url implements Converter<String, String> {
    @Override
    public String convert(String text) {
      if (!text.isEmpty()
          && (!text.matches("https?://[^/@?#\\s]+/?") || URI.create(text).getHost() == null)) {
        throw new IllegalArgumentException(
            "give a scheme, a host and a port alone, as in http://trino:8080");
      }
      return text;
    }
  }
}

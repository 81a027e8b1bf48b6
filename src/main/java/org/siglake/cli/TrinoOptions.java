package org.siglake.cli;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.TrinoAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Which Trino runs the jobs that ask for one. */
final class TrinoOptions {
  @Option(
      names = "--trino-url",
      paramLabel = "URL",
      converter = Url.class,
      description = "The coordinator of a Trino for the jobs that ask for it.")
  private @Nullable URI url;

  @Option(
      names = "--trino-catalog",
      defaultValue = "siglake",
      paramLabel = "NAME",
      converter = Name.class,
      description = "Trino's name for the catalog of Siglake's tables.")
  private String catalog;

  @Option(
      names = "--trino-user",
      defaultValue = "siglake",
      paramLabel = "NAME",
      converter = Name.class,
      description = "The user that Siglake is to Trino.")
  private String user;

  @Nullable TrinoAddress address() {
    return url == null ? null : new TrinoAddress(url, catalog, user);
  }

  /** Empty is none, so that a variable can be set without a value. */
  static final class Url implements ITypeConverter<@Nullable URI> {
    @Override
    public @Nullable URI convert(String text) {
      if (text.isEmpty()) {
        return null;
      }
      if (!text.matches("https?://[^/@?#\\s]+/?") || URI.create(text).getHost() == null) {
        throw new TypeConversionException(
            "give a scheme, a host and a port alone, as in http://trino:8080");
      }
      return URI.create(text);
    }
  }

  static final class Name implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("\\p{Graph}+")) {
        throw new TypeConversionException(
            "'%s' is not a name of visible ASCII characters".formatted(text));
      }
      return text;
    }
  }
}

package org.siglake.storage.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGProperty;
import org.siglake.errors.SiglakeException;
import org.springframework.core.convert.converter.Converter;

/** Takes catalog URIs apart. The Postgres driver would log one that it cannot read, secrets too. */
public final class CatalogUris implements Converter<String, CatalogAddress> {
  private static final Pattern SQLITE = Pattern.compile("(?:jdbc:)?sqlite:(?://)?([^?:]+)(\\?.*)?");
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::[0-9]{1,5})?";
  private static final Pattern POSTGRES =
      Pattern.compile(
          "(?<jdbc>jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://"
              + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<database>[^/?@]*))?(?:\\?(?<options>.*))?");
  private static final Pattern OPTION = Pattern.compile("(\\w+)=(.*)");

  /** The driver's names for those of libpq's options that it spells otherwise. */
  private static final Map<String, String> DRIVER_NAMES =
      Map.of(
          "application_name", "ApplicationName",
          "channel_binding", "channelBinding",
          "connect_timeout", "connectTimeout");

  /** Reads a URI as libpq, JDBC or SQLAlchemy would write it. A refusal repeats none of it. */
  @Override
  public CatalogAddress convert(String text) {
    Matcher sqlite = SQLITE.matcher(text);
    if (sqlite.matches()) {
      return new CatalogAddress.Sqlite(Path.of(sqlite.group(1)).toAbsolutePath().normalize());
    }
    Matcher uri = POSTGRES.matcher(text);
    if (!uri.matches()) {
      throw malformed();
    }
    // Only JDBC reads a plus as a space.
    UnaryOperator<String> decode =
        part -> decode(uri.group("jdbc") == null ? part.replace("+", "%2B") : part);
    Map<String, String> properties = new HashMap<>();
    for (String name : List.of("user", "password")) {
      if (uri.group(name) != null) {
        properties.put(name, decode.apply(uri.group(name)));
      }
    }
    String options = requireNonNullElse(uri.group("options"), "");
    for (String pair : Splitter.on('&').omitEmptyStrings().split(options)) {
      Matcher option = OPTION.matcher(pair);
      if (!option.matches()) {
        throw malformed();
      }
      if (option.group(1).equals("target_session_attrs")) {
        requirePrimary(option.group(2));
      } else {
        properties.put(driverName(option.group(1)), decode.apply(option.group(2)));
      }
    }
    String database = decode.apply(requireNonNullElse(uri.group("database"), ""));
    return new CatalogAddress.Postgres(
        "jdbc:postgresql://" + uri.group("hosts") + "/" + URLEncoder.encode(database, UTF_8),
        Map.copyOf(properties));
  }

  /** Only the primary is ever used. */
  private static void requirePrimary(String target) {
    if (!Set.of("any", "read-write", "primary").contains(target)) {
      throw SiglakeException.invalid(
          "target_session_attrs must be read-write, primary or any, as Siglake writes to the catalog");
    }
  }

  private static String driverName(String option) {
    String name = DRIVER_NAMES.getOrDefault(option, option);
    if (PGProperty.forName(name) == null) {
      throw SiglakeException.invalid("the Postgres JDBC driver has no option \"%s\"", option);
    }
    return name;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException quotesTheText) {
      throw malformed();
    }
  }

  private static SiglakeException malformed() {
    return SiglakeException.invalid(
        "it must be sqlite:FILE or postgres://USER:PASSWORD@HOST:PORT/DATABASE,"
            + " with a password's punctuation percent-encoded");
  }
}

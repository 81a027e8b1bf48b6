package org.siglake.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** Reads the usual kinds of value, and refuses others with an {@link IllegalArgumentException}. */
public final class Values {
  private static final Pattern SIZE =
      Pattern.compile(
          "([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?(?:([kmgt])i?)?b?", Pattern.CASE_INSENSITIVE);

  private Values() {}

  public static int number(String text, int min, int max) {
    if (text.matches("[0-9]{1,10}") && Long.parseLong(text) >= min && Long.parseLong(text) <= max) {
      return Integer.parseInt(text);
    }
    throw bad(text, "a whole number from " + min + " to " + max);
  }

  public static boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1", "on", "yes" -> true;
      case "false", "0", "off", "no" -> false;
      default -> throw bad(text, "true, false, 1 or 0");
    };
  }

  /** Bytes, or a number with K, M, G or T, each 1024 times the last, however it is spelt. */
  public static DataSize size(String text) {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      String unit = size.group(2);
      int power = unit == null ? 0 : "kmgt".indexOf(unit.toLowerCase(Locale.ROOT)) + 1;
      double bytes = Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
      if (bytes >= 1 && bytes < 0x1p60) {
        return DataSize.ofBytes((long) bytes);
      }
    }
    throw bad(text, "a size such as 65536, 32MiB or 2GiB");
  }

  public static IllegalArgumentException bad(String text, String expected) {
    return new IllegalArgumentException("'%s' is not %s".formatted(text, expected));
  }

  /** A local directory, which need not exist, by its absolute path. */
  public static final class Directory implements Converter<String, Path> {
    @Override
    public Path convert(String text) {
      String name = text.replaceFirst("^file://", "");
      if (name.isEmpty() || name.contains("://")) {
        throw bad(text, "a local directory");
      }
      Path path = Path.of(name).toAbsolutePath().normalize();
      if (Files.exists(path) && !Files.isDirectory(path)) {
        throw bad(text, "a directory");
      }
      return path;
    }
  }
}

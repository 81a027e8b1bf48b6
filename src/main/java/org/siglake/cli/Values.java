package org.siglake.cli;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;
import org.siglake.model.TenantId;
import org.siglake.platform.MemoryBudget;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The kinds of value that the servers' flags take. */
final class Values {
  private static final Pattern SIZE =
      Pattern.compile(
          "([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?(?:([kmgt])i?)?b?", Pattern.CASE_INSENSITIVE);
  private static final int MAX_PORT = 65_535;

  private Values() {}

  static final class PortNumber implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, 0, MAX_PORT);
    }
  }

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, 1, Integer.MAX_VALUE);
    }
  }

  /** Nesting is followed by recursion, so the stack bounds it. */
  static final class Depth implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, 1, 500);
    }
  }

  static final class Seconds implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return Duration.ofSeconds(number(text, 0, Integer.MAX_VALUE));
    }
  }

  /** Bytes, or a number with K, M, G or T, each 1024 times the last, however it is spelt. */
  static final class Size implements ITypeConverter<DataSize> {
    @Override
    public DataSize convert(String text) {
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
  }

  static final class Memory implements ITypeConverter<MemoryBudget> {
    @Override
    public MemoryBudget convert(String text) {
      return checked(() -> new MemoryBudget(new Size().convert(text)));
    }
  }

  static final class Host implements ITypeConverter<InetAddress> {
    @Override
    public InetAddress convert(String text) {
      try {
        return InetAddress.getByName(text);
      } catch (UnknownHostException e) {
        throw bad(text, "an address of this machine, such as 127.0.0.1 or 0.0.0.0");
      }
    }
  }

  static final class Directory implements ITypeConverter<Path> {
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

  static final class Tenant implements ITypeConverter<TenantId> {
    @Override
    public TenantId convert(String text) {
      return checked(() -> new TenantId(text));
    }
  }

  /** For a value whose own type knows its rules. */
  static <T> T checked(Supplier<T> value) {
    try {
      return value.get();
    } catch (SiglakeException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int number(String text, int min, int max) {
    if (text.matches("[0-9]{1,10}") && Long.parseLong(text) >= min && Long.parseLong(text) <= max) {
      return Integer.parseInt(text);
    }
    throw bad(text, "a whole number from " + min + " to " + max);
  }

  private static TypeConversionException bad(String text, String expected) {
    return new TypeConversionException("'%s' is not %s".formatted(text, expected));
  }
}

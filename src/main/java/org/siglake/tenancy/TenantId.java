package org.siglake.tenancy;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;

/** A tenant: an Iceberg namespace, a corner of the WAL, and part of every cache key. */
public record TenantId(String value) {
  private static final Pattern VALID = Pattern.compile("[A-Za-z0-9_-]{1,128}");
  private static final Pattern DIRECTORY =
      Pattern.compile("([a-z0-9_-]{1,128})(?:\\.([0-9a-f]+))?");

  public static final TenantId DEFAULT = new TenantId("default");

  public TenantId {
    if (!VALID.matcher(value).matches()) {
      throw SiglakeException.invalid(
          "Invalid tenant id \"%s\": use 1 to 128 letters, digits, \"_\" or \"-\".", value);
    }
  }

  public static Optional<TenantId> tryParse(String name) {
    return Optional.of(name).filter(VALID.asMatchPredicate()).map(TenantId::new);
  }

  /**
   * A directory name that stays unique where the file system ignores letter case: the id in lower
   * case and then, if it has capitals, a dot and their positions as a hexadecimal bit mask.
   */
  public String directoryName() {
    BigInteger capitals = BigInteger.ZERO;
    for (int i = 0; i < value.length(); i++) {
      if (Character.isUpperCase(value.charAt(i))) {
        capitals = capitals.setBit(i);
      }
    }
    String lower = value.toLowerCase(Locale.ROOT);
    return capitals.signum() == 0 ? lower : lower + "." + capitals.toString(16);
  }

  /** The tenant whose {@link #directoryName} this is, if there is one. */
  public static Optional<TenantId> ofDirectory(String name) {
    Matcher matcher = DIRECTORY.matcher(name);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    BigInteger capitals = new BigInteger(requireNonNullElse(matcher.group(2), "0"), 16);
    char[] id = matcher.group(1).toCharArray();
    for (int i = 0; i < id.length; i++) {
      if (capitals.testBit(i)) {
        id[i] = Character.toUpperCase(id[i]);
      }
    }
    return Optional.of(new TenantId(new String(id)))
        .filter(tenant -> tenant.directoryName().equals(name));
  }

  @Override
  public String toString() {
    return value;
  }
}

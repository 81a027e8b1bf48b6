package org.siglake.security;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;

/**
 * The names under which an open server may be read and managed: those that no stranger can register
 * and point at it, and those that its operator vouches for.
 *
 * @param patterns each from {@link #pattern}
 */
public record AllowedHosts(List<String> patterns) {
  private static final Pattern VALID = Pattern.compile("\\*|(\\*\\.)?[\\w-]+(\\.[\\w-]+)*");
  private static final List<String> PRIVATE = List.of("localhost", "*.svc", "*.cluster.local");

  /** Checks a name, {@code *.DOMAIN} or {@code *}, and gives it the form in which it is matched. */
  public static String pattern(String text) {
    String pattern = normalize(text.strip());
    if (!VALID.matcher(pattern).matches()) {
      throw SiglakeException.invalid(
          "'%s' is not a name such as logs.example.com or *.example.com, without a scheme or a port",
          text);
    }
    return pattern;
  }

  /** Whether the value of a {@code Host} header is allowed. */
  boolean allows(String header) {
    String host;
    try {
      host = HostAndPort.fromString(header).getHost();
    } catch (IllegalArgumentException malformed) {
      return false;
    }
    // Before the last dot is dropped: "example." is a name in the public DNS.
    if (!host.contains(".") || InetAddresses.isInetAddress(host)) {
      return true;
    }
    String name = normalize(host);
    return matches(PRIVATE, name) || matches(patterns, name);
  }

  private static boolean matches(List<String> patterns, String name) {
    return patterns.stream()
        .anyMatch(
            pattern ->
                pattern.startsWith("*")
                    ? name.endsWith(pattern.substring(1))
                    : name.equals(pattern));
  }

  private static String normalize(String name) {
    return (name.endsWith(".") ? name.substring(0, name.length() - 1) : name)
        .toLowerCase(Locale.ROOT);
  }
}

package org.siglake.search;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of IPv4 or IPv6 addresses, as CIDR notation gives it. Immutable. */
public final class Network {
  private static final Pattern CIDR = Pattern.compile("([\\p{XDigit}:.]{2,45})/(\\d{1,3})");
  private static final Pattern IPV4 =
      Pattern.compile("(?<![\\d.])\\d{1,3}(?:\\.\\d{1,3}){3}(?!\\.?\\d)");
  private static final Pattern IPV6 =
      Pattern.compile(
          "(?<![\\p{Alnum}:])\\p{XDigit}{0,4}(?::\\p{XDigit}{0,4}){2,7}(?![\\p{Alnum}])");

  private final String text;
  private final int addressBytes;
  private final int hostBits;
  private final BigInteger prefix;

  private Network(String text, byte[] address, int hostBits) {
    this.text = text;
    this.addressBytes = address.length;
    this.hostBits = hostBits;
    this.prefix = new BigInteger(1, address).shiftRight(hostBits);
  }

  /** Reads text such as {@code 10.0.0.0/8} or {@code 2001:db8::/32}. */
  public static Optional<Network> parse(String text) {
    Matcher parts = CIDR.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int length = Integer.parseInt(parts.group(2));
    return address(parts.group(1))
        .filter(address -> length <= address.length * Byte.SIZE)
        .map(address -> new Network(text, address, address.length * Byte.SIZE - length));
  }

  /** Whether any address in a text belongs to it, so that a port or a list is no obstacle. */
  public boolean occursIn(String value) {
    return (addressBytes == 4 ? IPV4 : IPV6)
        .matcher(value)
        .results()
        .flatMap(found -> address(found.group()).stream())
        .anyMatch(
            address ->
                address.length == addressBytes
                    && new BigInteger(1, address).shiftRight(hostBits).equals(prefix));
  }

  private static Optional<byte[]> address(String text) {
    return InetAddresses.isInetAddress(text)
        ? Optional.of(InetAddresses.forString(text).getAddress())
        : Optional.empty();
  }

  @Override
  public String toString() {
    return text;
  }
}

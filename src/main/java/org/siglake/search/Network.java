package org.siglake.search;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of IPv4 or IPv6 addresses. */
public record Network(int addressBytes, BigInteger first, BigInteger last) {
  private static final Pattern CIDR = Pattern.compile("([\\p{XDigit}:.]{2,45})/(\\d{1,3})");
  private static final Pattern IPV4 =
      Pattern.compile("(?<![\\d.])\\d{1,3}(?:\\.\\d{1,3}){3}(?!\\.?\\d)");
  private static final Pattern IPV6 =
      Pattern.compile(
          "(?<![\\p{Alnum}:])\\p{XDigit}{0,4}(?::\\p{XDigit}{0,4}){2,7}(?![\\p{Alnum}])");

  /** Reads text such as {@code 10.0.0.0/8} or {@code 2001:db8::/32}. */
  public static Optional<Network> parse(String text) {
    Matcher parts = CIDR.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int length = Integer.parseInt(parts.group(2));
    return address(parts.group(1))
        .filter(address -> length <= address.length * Byte.SIZE)
        .map(
            address -> {
              BigInteger hosts = ones(address.length * Byte.SIZE - length);
              BigInteger number = new BigInteger(1, address);
              return new Network(address.length, number.andNot(hosts), number.or(hosts));
            });
  }

  /** From one address to another, if they are of one kind. */
  public static Optional<Network> between(String first, String last) {
    return between(
        new ValueTest.Range(new ValueTest.Bound(first, true), new ValueTest.Bound(last, true)));
  }

  /** Nothing unless the bounds are addresses of one kind. */
  static Optional<Network> between(ValueTest.Range range) {
    List<byte[]> ends =
        range.bounds().stream().flatMap(end -> address(end.value()).stream()).toList();
    if (ends.size() < range.bounds().size()
        || ends.get(0).length != ends.get(ends.size() - 1).length) {
      return Optional.empty();
    }
    int bytes = ends.get(0).length;
    return Optional.of(
        new Network(
            bytes,
            range.lower() == null
                ? BigInteger.ZERO
                : new BigInteger(1, ends.get(0)).add(step(range.lower())),
            range.upper() == null
                ? ones(bytes * Byte.SIZE)
                : new BigInteger(1, ends.get(ends.size() - 1)).subtract(step(range.upper()))));
  }

  /** As one text, to pass through SQL. */
  public String encode() {
    return addressBytes + " " + first + " " + last;
  }

  public static Network decode(String encoded) {
    List<String> parts = Splitter.on(' ').splitToList(encoded);
    return new Network(
        Integer.parseInt(parts.get(0)), new BigInteger(parts.get(1)), new BigInteger(parts.get(2)));
  }

  /** Whether any address in a text belongs to it, so that a port or a list is no obstacle. */
  public boolean occursIn(String value) {
    return (addressBytes == 4 ? IPV4 : IPV6)
        .matcher(value)
        .results()
        .flatMap(found -> address(found.group()).stream())
        .filter(address -> address.length == addressBytes)
        .map(address -> new BigInteger(1, address))
        .anyMatch(number -> first.compareTo(number) <= 0 && number.compareTo(last) <= 0);
  }

  private static Optional<byte[]> address(String text) {
    return InetAddresses.isInetAddress(text)
        ? Optional.of(InetAddresses.forString(text).getAddress())
        : Optional.empty();
  }

  private static BigInteger ones(int bits) {
    return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
  }

  private static BigInteger step(ValueTest.Bound bound) {
    return bound.inclusive() ? BigInteger.ZERO : BigInteger.ONE;
  }
}

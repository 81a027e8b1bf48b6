package org.siglake.benchmark;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The shape of a log message. In its text, {@code #} stands for a number, {@code @} for an address,
 * {@code $} for an order id, {@code ^} for a path, {@code ~} for a request's id and {@code %} for
 * the time.
 */
record MessageTemplate(String level, int status, String text) {
  static final String ORDER_PREFIX = "ORD-";

  static final MessageTemplate RARE =
      new MessageTemplate("error", 500, "volume # " + Dataset.RARE_WORD + " after a bad checksum");

  private static final String ORDER_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  private static final int ORDER_LENGTH = 10;
  private static final List<String> PATHS =
      List.of("/api/cart", "/api/items", "/api/orders", "/api/users", "/api/search", "/login");

  /** Level, status and text, the most frequent first. */
  private static final String TEMPLATES =
      """
      info 200 request to ^ completed in # ms
      info 200 served ^/# to @
      debug 200 cache hit for key item:#
      info 201 order $ created with # items
      info 200 accepted connection from @
      warn 200 retrying ^ after timeout of # ms
      debug 200 query returned # rows in # ms
      info 200 payment for order $ authorised
      info 200 session # refreshed
      debug 200 cache miss for key item:#
      info 202 published event at offset #
      warn 404 no route for ^/#
      info 200 health check passed in # ms
      error 502 connection reset by peer @
      info 200 order $ handed to the carrier
      info 304 asset bundle # not modified
      debug 200 pool has # idle of # sockets
      info 200 user signed in from @
      warn 429 rate limit reached for @
      error 504 upstream timeout after # ms on ^
      info 200 reserved # units of item #
      info 202 password reset mail queued as job #
      warn 401 token expired # seconds ago
      debug 200 consumer lag is # messages
      info 204 removed item # from cart #
      warn 200 slow query took # ms on shard #
      error 503 connection refused by @
      info 200 invoice # issued for order $
      warn 400 invalid quantity # in request body
      info 200 search matched # products
      debug 200 garbage collection paused for # ms
      error 500 deadlock detected in transaction #
      warn 402 card declined for order $
      info 200 uploaded # bytes to bucket media
      warn 403 access to ^ denied for @
      info 200 refund of # cents sent for order $
      error 500 null reference in handler at line #
      warn 409 version conflict on record #
      error 503 circuit breaker opened after # failures
      info 200 configuration reloaded at revision #
      """;

  static List<MessageTemplate> all() {
    return TEMPLATES
        .lines()
        .map(line -> line.split(" ", 3))
        .map(parts -> new MessageTemplate(parts[0], Integer.parseInt(parts[1]), parts[2]))
        .toList();
  }

  static String hex(int digits, SplittableRandom random) {
    byte[] bytes = new byte[digits / 2];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  String fill(long epochMillis, SplittableRandom random) {
    StringBuilder message = new StringBuilder(80);
    for (char character : text.toCharArray()) {
      switch (character) {
        case '#' -> message.append(1 + random.nextInt(1 << random.nextInt(4, 15)));
        case '^' -> message.append(PATHS.get(random.nextInt(PATHS.size())));
        case '@' -> appendAddress(message, random);
        case '$' -> appendOrder(message, random);
        case '~' -> message.append(hex(12, random));
        case '%' -> message.append(BodyFormat.time(epochMillis));
        default -> message.append(character);
      }
    }
    return message.toString();
  }

  private static void appendAddress(StringBuilder message, SplittableRandom random) {
    message.append("10.").append(random.nextInt(16));
    message.append('.').append(random.nextInt(256));
    message.append('.').append(random.nextInt(1, 255));
  }

  private static void appendOrder(StringBuilder message, SplittableRandom random) {
    message.append(ORDER_PREFIX);
    for (int i = 0; i < ORDER_LENGTH; i++) {
      message.append(ORDER_ALPHABET.charAt(random.nextInt(ORDER_ALPHABET.length())));
    }
  }
}

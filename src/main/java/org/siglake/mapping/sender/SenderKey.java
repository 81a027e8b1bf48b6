package org.siglake.mapping.sender;

import java.util.List;

/**
 * A key under which some senders put one part of an event.
 *
 * @param path dotted, and found as one key or as nested objects
 * @param isAlias whether it can mean nothing else, so that its value moves out of {@code
 *     attributes}. The value of any other key is copied.
 * @param companions the keys that a document must have as well, for this one to have that meaning
 */
public record SenderKey(String path, Form form, boolean isAlias, List<String> companions) {
  /** Which values count, and how they are read. */
  public enum Form {
    /** Any value. An object or an array gives its JSON. */
    ANY,
    /** No object or array: shippers use {@code log} and {@code host} for metadata too. */
    SCALAR,
    /** A string that is not empty. */
    STRING,
    /** A string, which Docker begins with a slash that is no part of the name. */
    CONTAINER_NAME,
    /** A string, or the array of bytes that journald gives for text with control characters. */
    JOURNAL_TEXT,
    /** A string in which {@code {Name}} stands for the value of another key. */
    TEMPLATE,
    /** A date with a time of day, or a number that could hardly be a duration. */
    MOMENT,
    /** The name of a level, or its number as pino or syslog has it. */
    LEVEL,
    /** The name of a level, or its number as syslog has it. */
    SYSLOG_LEVEL,
    /** The same, from a transport, whose name yields even to the program's own number. */
    PRIORITY,
    /** The number of a level as OTLP has it. */
    OTLP_LEVEL,
    /** Any value. It marks a sender that leaves the level out when that is {@code info}. */
    IMPLIES_INFO
  }

  public static SenderKey alias(String path, Form form) {
    return new SenderKey(path, form, true, List.of());
  }

  static SenderKey copy(String path, Form form) {
    return new SenderKey(path, form, false, List.of());
  }

  SenderKey beside(String... keys) {
    return new SenderKey(path, form, isAlias, List.of(keys));
  }
}

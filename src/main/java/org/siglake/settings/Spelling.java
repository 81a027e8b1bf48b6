package org.siglake.settings;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the setting that a wrong name was meant to be. */
final class Spelling {
  private Spelling() {}

  /** The closest of the names that are much like it, in whichever case and with - or _. */
  static Optional<String> meant(String wrong, Collection<String> names) {
    return closest(
        wrong, names.stream().filter(name -> isNear(shout(wrong), shout(name))).toList());
  }

  static Optional<String> closest(String wrong, Collection<String> names) {
    return names.stream()
        .sorted()
        .min(Comparator.comparingInt(name -> edits(shout(wrong), shout(name))));
  }

  static String shout(String name) {
    return name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /**
   * A slip of a letter or two, letters or words out of order, another ending, another last word or
   * none, or a first word left out.
   */
  private static boolean isNear(String name, String setting) {
    return edits(name, setting) <= (setting.length() > 5 ? 2 : 1)
        || Arrays.equals(letters(name), letters(setting))
        || stem(name).equals(stem(setting))
        || stem(name).equals(setting)
        || name.equals(stem(setting))
        || setting.equals("AUTH_" + name)
        || (setting.length() > 5 && name.matches(setting + "[A-Z]{1,4}"))
        || isEndOf(setting, name)
        || isEndOf(setting, stem(name));
  }

  /** A short end, such as URL or VERSION, is as likely the name of somebody's own variable. */
  private static boolean isEndOf(String setting, String words) {
    return words.length() > 8 && setting.endsWith("_" + words);
  }

  private static int[] letters(String name) {
    return name.chars().filter(letter -> letter != '_').sorted().toArray();
  }

  private static String stem(String name) {
    int last = name.lastIndexOf('_');
    return last < 0 ? name : name.substring(0, last);
  }

  private static int edits(String from, String to) {
    return LevenshteinDistance.getDefaultInstance().apply(from, to);
  }
}

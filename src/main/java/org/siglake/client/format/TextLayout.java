package org.siglake.client.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeGrammar;

/** Where one writer's lines have their time, level and host, as a sample shows. Not thread-safe. */
final class TextLayout {
  private static final int FURTHEST_TIME = 120;

  /** What may stand before a time that still counts as the start of its line. */
  private static final Pattern PREAMBLE =
      Pattern.compile(
          """
            [^\\["\\s][^\\["]{0,200}+\\[(?=\\d\\d/)    # an access log's client and user
          | (?:node=\\S++\\ )?type=\\S++\\ msg=audit\\(
          | \\d++:[MCSX]\\ (?=\\d)                         # Redis
          | \\[[A-Za-z][^]]{0,40}+]\\ ?\\[?               # a thread or a logger
          | (?:<\\d{1,3}>(?:1\\ )?)?                       # a syslog priority and version
            (?:\\[?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|[DIWEF],)[\\]:|\\ \\t-]++)?
            (?:level=\\w++\\ )?(?:(?:time|timestamp|ts|t)=)? [\\["(]?
          """,
          Pattern.COMMENTS);

  /** What follows the time in syslog: a host, which a level is not, and the name of a program. */
  private static final Pattern SYSLOG_HEADER =
      Pattern.compile(
          " (?!(?i:trace|debug|info|notice|warn|warning|error|fatal) )"
              + "(?<host>\\w[\\w.-]*+) [^\\s:\\[]++(?<process>\\[\\d+])?(?<colon>:)?");

  private static final Pattern FIRST_WORD = Pattern.compile("\\W*+[A-Za-z]*+");
  private static final Pattern TIME_LABEL =
      Pattern.compile("(?i)\\W*(\\w+ ?)?(time|date|timestamp)( ?\\w+)? *[:=>]\\s*\\W?");

  private final TimeGrammar grammar;
  private final LevelFinder levels = new LevelFinder();
  private final LineFields fields = new LineFields();
  private final Matcher preamble = PREAMBLE.matcher("");
  private final Matcher syslogHeader = SYSLOG_HEADER.matcher("");

  /** How the lines begin that have their time further in, if any do. */
  private final @Nullable String label;

  /** How the first line of each entry begins, if the time is in a later one. */
  private final @Nullable String opener;

  private final boolean joinsLines;
  private final boolean syslog;
  private final int levelPlace;
  private final String sourcetype;

  TextLayout(List<String> sample, TimeGrammar grammar) {
    this.grammar = grammar;
    this.label = findLabel(sample);
    this.opener = findOpener(sample);
    List<String> timed = where(sample, line -> timeOf(line) != null);
    int continuing = where(sample, line -> isIndented(line) || Entry.isFrame(line)).size();
    this.joinsLines = label != null || 10 * (timed.size() + continuing) >= sample.size();
    this.syslog = isSyslog(timed);
    this.levelPlace =
        findLevelPlace(timed.isEmpty() ? where(sample, it -> !isIndented(it)) : timed);
    int requests = where(timed, line -> !fields.ofAccess(line).isEmpty()).size();
    this.sourcetype = syslog ? "syslog" : 2 * requests > timed.size() ? "access" : "text";
  }

  @Nullable LogTime timeOf(String line) {
    LogTime time = leading(line);
    boolean labelled =
        label != null && (label.isEmpty() ? !isIndented(line) : line.startsWith(label));
    return time == null && labelled ? furtherIn(line) : time;
  }

  boolean hasOpener() {
    return opener != null;
  }

  boolean opensEntry(String line) {
    return opener != null && line.startsWith(opener);
  }

  /** Whether any line without a time belongs to the one above. Not so in the output of a build. */
  boolean joinsLines() {
    return joinsLines;
  }

  String sourcetype() {
    return sourcetype;
  }

  /** Returns the level of an entry's first line, and adds its fields to those that it has. */
  @Nullable String readHeader(String line, @Nullable LogTime time, Map<String, String> known) {
    LevelFinder.Found found = findLevel(line, time);
    boolean usual = found != null && found.place() == levelPlace;
    found =
        found != null && (found.place() == 0 ? found.marked() || usual : found.marked() && usual)
            ? found
            : null;
    int body =
        Math.max(time == null ? 0 : endOfHeader(line, time), found == null ? 0 : found.end());
    if (syslog && time != null && hasSyslogHeader(line, time)) {
      known.put("host", DocumentBuilder.string(syslogHeader.group("host")));
    }
    Map<String, String> own = fields.ofAccess(line);
    own = own.isEmpty() && line.contains("=") ? fields.ofLogfmt(line, 0) : own;
    own = own.isEmpty() && line.contains("=") ? fields.ofLogfmt(line, body) : own;
    own.forEach(known::putIfAbsent);
    String named = own.getOrDefault("level", own.getOrDefault("lvl", ""));
    return found == null ? LevelFinder.named(named.replace("\"", "")) : found.level();
  }

  private @Nullable LogTime leading(String line) {
    LogTime time = grammar.at(line, 0);
    boolean after = time == null && preamble.reset(line).lookingAt() && preamble.end() > 0;
    return after ? grammar.at(line, preamble.end()) : time;
  }

  private @Nullable LogTime furtherIn(String line) {
    LogTime time = null;
    for (int at = 1; time == null && at < Math.min(line.length(), FURTHEST_TIME); at++) {
      if (Character.isLetterOrDigit(line.charAt(at))
          && !Character.isLetterOrDigit(line.charAt(at - 1))) {
        time = grammar.at(line, at);
      }
    }
    return time;
  }

  /**
   * A time further in is mostly something that the message speaks of. It is the entry's if most
   * lines have one, if it is called so, or if lines like the first have one again and again.
   */
  private @Nullable String findLabel(List<String> sample) {
    int leading = where(sample, line -> leading(line) != null).size();
    List<String> inner = where(sample, line -> leading(line) == null && furtherIn(line) != null);
    int outer = where(inner, line -> !isIndented(line)).size();
    // Below a line that begins with its time, a few more are what its entry quotes.
    int odds = !inner.isEmpty() && timedBefore(inner.get(0), sample) ? 10 : 1;
    if (outer > odds * leading
        && 2 * (outer + leading) > where(sample, it -> !isIndented(it)).size()) {
      return "";
    }
    Multiset<String> words = HashMultiset.create(Lists.transform(inner, TextLayout::firstWord));
    for (String line : inner) {
      int like = words.count(firstWord(line));
      String before = line.substring(0, requireNonNull(furtherIn(line)).start());
      if (like > leading
          && !timedBefore(line, sample)
          && (TIME_LABEL.matcher(before).matches() || (like > 1 && line.equals(sample.get(0))))) {
        return firstWord(line);
      }
    }
    return null;
  }

  private boolean timedBefore(String line, List<String> sample) {
    return sample.subList(0, sample.indexOf(line)).stream().anyMatch(it -> leading(it) != null);
  }

  /** Lines like the first (o) and lines with a time (t) take turns. */
  private @Nullable String findOpener(List<String> sample) {
    String word = sample.isEmpty() ? "" : firstWord(sample.get(0));
    StringBuilder turns = new StringBuilder();
    sample.forEach(
        line -> turns.append(timeOf(line) != null ? "t" : line.startsWith(word) ? "o" : ""));
    return !word.isBlank() && Pattern.matches(label == null ? "(ot){2,}+o?" : "(ot)++o?", turns)
        ? word
        : null;
  }

  /** Where most entries have a level, or -1. Behind bare words it takes two to show that. */
  private int findLevelPlace(List<String> heads) {
    Multiset<Integer> places = HashMultiset.create();
    heads.stream()
        .map(line -> findLevel(line, timeOf(line)))
        .filter(Objects::nonNull)
        .forEach(found -> places.add(found.place()));
    return places.stream()
        .filter(it -> 2 * places.count(it) > heads.size() && (it == 0 || heads.size() > 1))
        .findFirst()
        .orElse(-1);
  }

  private LevelFinder.@Nullable Found findLevel(String line, @Nullable LogTime time) {
    return time == null
        ? levels.find(line, 0, 0)
        : levels.find(line, time.start(), endOfHeader(line, time));
  }

  private int endOfHeader(String line, LogTime time) {
    return syslog && hasSyslogHeader(line, time) ? syslogHeader.end() : time.end();
  }

  private boolean isSyslog(List<String> timed) {
    int headers = 0;
    boolean telltale = false;
    for (String line : timed) {
      LogTime time = requireNonNull(timeOf(line));
      boolean priority = line.startsWith("<");
      if (hasSyslogHeader(line, time) && (priority || syslogHeader.group("colon") != null)) {
        headers++;
        // Two words and a colon also begin many a message.
        boolean monthName = time.lacksYear() && Character.isLetter(line.charAt(1));
        telltale |= priority || monthName || syslogHeader.group("process") != null;
      }
    }
    return telltale && 2 * headers > timed.size();
  }

  private boolean hasSyslogHeader(String line, LogTime time) {
    return syslogHeader.reset(line).region(time.end(), line.length()).lookingAt();
  }

  static boolean isIndented(String line) {
    return line.startsWith(" ") || line.startsWith("\t");
  }

  private static String firstWord(String line) {
    Matcher word = FIRST_WORD.matcher(line);
    return word.lookingAt() ? word.group() : "";
  }

  private static List<String> where(List<String> lines, Predicate<String> test) {
    return lines.stream().filter(test).toList();
  }
}

package org.siglake.client.format;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeFinder;

/** Where the lines of a text log have their time and their host. Not thread-safe. */
final class TextLayout {
  private static final Pattern ACCESS_LOG = Pattern.compile("] \"[A-Z]+ ");

  /** What follows the time in syslog: a host, which a level is not, and the name of a program. */
  private static final Pattern SYSLOG_HEADER =
      Pattern.compile(
          " (?!(?i:trace|debug|info|notice|warn|warning|error|fatal) )"
              + "(?<host>\\w[\\w.-]*+) [^\\s:\\[]++(?<process>\\[\\d+])?(?<colon>:)?");

  private final TimeFinder finder;
  private final Matcher syslogHeader = SYSLOG_HEADER.matcher("");
  private final List<Line> sample;
  private final boolean timesLead;
  private final List<Line> timed;
  private final boolean syslog;

  TextLayout(List<Line> sample, TimeFinder finder) {
    this.finder = finder;
    this.sample = sample;
    List<String> texts = sample.stream().filter(l -> !l.isIndented()).map(Line::text).toList();
    long leading = texts.stream().filter(text -> finder.leading(text) != null).count();
    long anywhere = texts.stream().filter(text -> finder.first(text) != null).count();
    // A time further in is mostly something the message speaks of, unless most lines have one.
    this.timesLead = 2 * leading >= anywhere || 2 * anywhere <= texts.size();
    this.timed = sample.stream().filter(line -> timeOf(line) != null).toList();
    this.syslog = isSyslog();
  }

  @Nullable LogTime timeOf(Line line) {
    if (line.isIndented()) {
      return null;
    }
    return timesLead ? finder.leading(line.text()) : finder.first(line.text());
  }

  @Nullable LogTime firstTime() {
    return timed.isEmpty() ? null : timeOf(timed.get(0));
  }

  /**
   * Whether a line without a time belongs to the one above, as in a stack trace. It does not in a
   * file that has only the odd time, such as the output of a build.
   */
  boolean joinsLines() {
    long indented = sample.stream().filter(Line::isIndented).count();
    return !timed.isEmpty() && 10 * (timed.size() + indented) >= sample.size();
  }

  @Nullable String hostOf(Line line, LogTime time) {
    return syslog && matchesHeader(line, time) ? syslogHeader.group("host") : null;
  }

  String sourcetype() {
    if (syslog) {
      return "syslog";
    }
    long requests = timed.stream().filter(line -> ACCESS_LOG.matcher(line.text()).find()).count();
    return 2 * requests > timed.size() ? "access" : "text";
  }

  private boolean isSyslog() {
    int headers = 0;
    boolean telltale = false;
    for (Line line : timed) {
      LogTime time = requireNonNull(timeOf(line));
      boolean priority = line.text().startsWith("<");
      if (matchesHeader(line, time) && (priority || syslogHeader.group("colon") != null)) {
        headers++;
        // Two words and a colon also begin many a message.
        boolean monthName = time.lacksYear() && Character.isLetter(line.text().charAt(1));
        telltale |= priority || monthName || syslogHeader.group("process") != null;
      }
    }
    return telltale && 2 * headers > timed.size();
  }

  private boolean matchesHeader(Line line, LogTime time) {
    return syslogHeader.reset(line.text()).region(time.end(), line.text().length()).lookingAt();
  }
}

package org.siglake.client.time;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.client.time.TimeGrammar.charAt;
import static org.siglake.client.time.TimeGrammar.looksAt;
import static org.siglake.client.time.TimeGrammar.skipSpace;

import com.google.common.base.Splitter;
import java.text.ParsePosition;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The part of the {@link TimeGrammar} that reads a zone. Not thread-safe. */
final class ZoneGrammar {
  /** The JDK's list would not do: it takes the {@code GET} of a request for Georgia's time. */
  private static final Map<String, String> OFFSETS =
      Splitter.on(',')
          .trimResults()
          .withKeyValueSeparator(' ')
          .split(
              """
              Z Z, UTC Z, GMT Z, UT Z, HST -10, HDT -09, AKST -09, AKDT -08, PST -08, PDT -07, MST -07,
              MDT -06, CDT -05, EST -05, COT -05, PET -05, EDT -04, AST -04, CLT -04, NST -0330, ADT -03,
              BRT -03, ART -03, CLST -03, NDT -0230, WET +00, WEST +01, BST +01, CET +01, MET +01, MEZ +01,
              WAT +01, CEST +02, MEST +02, MESZ +02, EET +02, SAST +02, CAT +02, EEST +03, MSK +03, IDT +03,
              EAT +03, TRT +03, PKT +05, NPT +0545, ICT +07, WIB +07, AWST +08, HKT +08, SGT +08, PHT +08,
              MYT +08, WITA +08, JST +09, KST +09, WIT +09, ACST +0930, AEST +10, ACDT +1030, AEDT +11,
              NZST +12, NZDT +13""");

  /** America's and China's; India's, Ireland's and Israel's; the Gulf's and South Georgia's. */
  private static final Set<String> AMBIGUOUS = Set.of("CST", "IST", "GST");

  private static final Set<String> WORDS =
      Set.of("ART CAT COT EAT MET PET WEST WET WIT".split(" "));
  private static final Set<String> REGIONS = ZoneId.getAvailableZoneIds();
  private static final Pattern LONG_NAME =
      Pattern.compile(" \\(?((?:[A-Z][a-z]+ ){1,4}Time)\\b\\)?");
  private static final DateTimeFormatter LONG_NAMES =
      DateTimeFormatter.ofPattern("zzzz", Locale.US);
  private static final Pattern OFFSET =
      TimeGrammar.compile(
          "(_(?:(?:_|\\[)(?=.\\d\\d:?\\d\\d))?)?([-+\u2212])(1[0-8]|0?\\d)(?:(:)?([0-5]\\d))?(?![\\w%]|[-.]\\d)");

  /** What follows a time, and would hardly follow the first word of a message. */
  private static final Pattern CLOSED = Pattern.compile("[])\"']|$| \\[| (?:19|20)\\d\\d\\b");

  /** What follows the number in "-12 degrees". */
  private static final Pattern UNIT = Pattern.compile(" [^A-Z\\[|<-]|[,;/]");

  private final Matcher offset = OFFSET.matcher("");
  private final Matcher closed = CLOSED.matcher("");
  private final Matcher unit = UNIT.matcher("");

  /**
   * @param id null for a name that several zones have
   * @param text with the space before it
   * @param doubtful whether it may as well begin the message
   */
  record Zone(@Nullable ZoneId id, String text, boolean doubtful) {}

  /** An offset wins over the name before it, and has ISO's sign: GMT+2 is east of Greenwich. */
  @Nullable Zone at(String text, int start) {
    Zone named = named(text, start);
    int from = start + (named == null ? 0 : named.text().length());
    boolean signed =
        "-+\u2212".indexOf(charAt(text, skipSpace(text, from))) >= 0
            || "-+".indexOf(charAt(text, from + 2)) >= 0;
    Zone numbered = signed && looksAt(offset, text, from) ? numbered(text, start) : null;
    return numbered == null || (named != null && numbered.doubtful()) ? named : numbered;
  }

  private @Nullable Zone named(String text, int start) {
    int from = skipSpace(text, start);
    from += charAt(text, from) == '(' ? 1 : 0;
    int end = from;
    String signs = "/_=";
    while (Character.isLetterOrDigit(charAt(text, end)) || signs.indexOf(charAt(text, end)) >= 0) {
      // As in America/Port-au-Prince and Etc/GMT+3.
      signs = text.charAt(end++) == '/' ? "/_=+-" : signs;
    }
    String word = text.substring(from, end);
    boolean small = word.equals("utc") || word.equals("gmt") || (word.equals("z") && from == start);
    String id =
        small ? "Z" : word.contains("/") && REGIONS.contains(word) ? word : OFFSETS.get(word);
    if (id == null && !AMBIGUOUS.contains(word)) {
      return text.indexOf(" Time", end) > 0 ? inWords(text, start) : null;
    }
    boolean doubtful = WORDS.contains(word) && !looksAt(closed, text, end);
    end += charAt(text, from - 1) == '(' && charAt(text, end) == ')' ? 1 : 0;
    return new Zone(id == null ? null : ZoneId.of(id), text.substring(start, end), doubtful);
  }

  /** It stands for a region, since Windows says "Pacific Standard Time" in summer too. */
  private static @Nullable Zone inWords(String text, int start) {
    Matcher name = LONG_NAME.matcher(text).region(start, text.length());
    TemporalAccessor zone =
        name.lookingAt() ? LONG_NAMES.parseUnresolved(name.group(1), new ParsePosition(0)) : null;
    return zone == null ? null : new Zone(ZoneId.from(zone), name.group(), false);
  }

  private @Nullable Zone numbered(String text, int start) {
    boolean east = offset.group(2).equals("+");
    String hours = offset.group(3);
    String minutes = offset.group(5);
    int total = 60 * Integer.parseInt(hours) + Integer.parseInt(requireNonNullElse(minutes, "0"));
    boolean loose = offset.start(1) >= 0 || (offset.start() == start && hours.length() == 1);
    boolean padded = hours.length() == 2 && (hours.startsWith("0") || (east && minutes != null));
    // Whether a message could write a number so, and whether it most likely has.
    boolean numeral = loose && offset.start(4) < 0 && (minutes == null || !padded);
    boolean last = offset.end() == text.length();
    boolean open =
        numeral && (last ? minutes == null && !padded : !looksAt(closed, text, offset.end()));
    boolean amount =
        minutes == null
            ? open && !padded && looksAt(unit, text, offset.end())
            : numeral && hours.length() == 1;
    return amount || total > (loose ? 14 : 18) * 60 || (loose && total % 15 != 0)
        ? null
        : new Zone(
            ZoneOffset.ofTotalSeconds((east ? 60 : -60) * total),
            text.substring(start, offset.end()),
            open);
  }
}

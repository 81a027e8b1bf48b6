package org.siglake.client.time;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.time.ZoneId;
import java.time.ZoneOffset;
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
  private static final String AMBIGUOUS = "CST|IST|GST";

  private static final Set<String> WORDS =
      Set.of("ART", "CAT", "COT", "EAT", "MET", "PET", "WEST", "WET", "WIT");

  private static final Pattern ZONE =
      TimeGrammar.compile(
          """
          (?: _?\\(? (?: (?<name>NAMES|(?<!\\ )z|utc|gmt)
                       | (?<region>(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|Etc|US)/[\\w/+-]++) )
              (?![\\w/=]) \\)? )?
          (?: (?<apart>_)? (?<sign>[-+\u2212]) (?<hours>1[0-8]|0?\\d) (?:(?<colon>:)?(?<minutes>[0-5]\\d))?
              (?![\\w%]|[-.]\\d) )?
          """
              .replace("NAMES", String.join("|", OFFSETS.keySet()) + "|" + AMBIGUOUS));

  /** What follows a time, and would hardly follow the first word of a message. */
  private static final Pattern CLOSED = Pattern.compile("[])\"']|$| \\[| (?:19|20)\\d\\d\\b");

  /** What follows the number in "-12 degrees". */
  private static final Pattern UNIT = Pattern.compile(" [^A-Z\\[|<-]|[,;/]");

  private final Matcher zone = ZONE.matcher("");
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
    if (!TimeGrammar.looksAt(zone, text, start) || zone.end() == start) {
      return null;
    }
    boolean open = !TimeGrammar.looksAt(closed, text, zone.end());
    int nameEnd =
        zone.start("sign") < 0
            ? zone.end()
            : zone.start(zone.start("apart") < 0 ? "sign" : "apart");
    Zone offset = zone.start("sign") < 0 ? null : offset(text, nameEnd > start, open);
    if (nameEnd == start || (offset != null && !offset.doubtful())) {
      return offset;
    }
    String name = zone.group("name");
    String id = name == null ? zone.group("region") : OFFSETS.get(name.toUpperCase(Locale.ROOT));
    boolean unknown = name == null && !ZoneId.getAvailableZoneIds().contains(id);
    return unknown
        ? null
        : new Zone(
            id == null ? null : ZoneId.of(id),
            text.substring(start, nameEnd),
            open && name != null && WORDS.contains(name));
  }

  private @Nullable Zone offset(String text, boolean named, boolean open) {
    String hours = zone.group("hours");
    String minutes = zone.group("minutes");
    int sign = zone.group("sign").equals("+") ? 1 : -1;
    int total = 60 * Integer.parseInt(hours) + Integer.parseInt(requireNonNullElse(minutes, "0"));
    boolean loose = zone.start("apart") >= 0 || (!named && hours.length() == 1);
    boolean padded = hours.length() == 2 && hours.startsWith("0");
    boolean numeral =
        loose
            && zone.start("colon") < 0
            && (minutes == null || !(padded || (sign > 0 && hours.length() == 2)));
    boolean amount =
        minutes == null
            ? !padded && open && TimeGrammar.looksAt(unit, text, zone.end())
            : hours.length() == 1;
    if (total > 18 * 60 || (loose && (total > 14 * 60 || total % 15 != 0)) || (numeral && amount)) {
      return null;
    }
    return new Zone(ZoneOffset.ofTotalSeconds(sign * total * 60), zone.group(), numeral && open);
  }
}

package org.siglake.client.records;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.FieldType;

/** What the values of one column have in common. Not thread-safe. */
final class Column {
  /** What people and spreadsheets write for a value that is missing. It speaks for no type. */
  static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)-*|\\?|n/?a|nan|null|none|nil|-?inf(inity)?|\\\\N|#[A-Z/0]+[!?]?");

  /** A postcode, a telephone number or an id, which as a number would lose its first sign. */
  private static final Pattern CODE = Pattern.compile("[0+]\\d+");

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)\\d{1,2}:\\d\\d(:\\d\\d([.,]\\d+)?)?( ?[AP]\\.?M\\.?)? ?(Z|UTC|[+-][\\d:]+)?");
  private static final Pattern DIGITS = Pattern.compile("\\d+([.,]\\d+)?");

  /** One value in so many may be of another type than its column. */
  private static final int TOLERANCE = 20;

  private final Heading heading;
  private final ColumnTimes times;
  private final NumberSurvey withPoint = new NumberSurvey();
  private final NumberSurvey withComma = new NumberSurvey();
  private String example = "";
  private @Nullable String twofoldNumber;
  private long values;
  private long booleans;
  private long containers;
  private long phrases;
  private boolean codes;
  private boolean filled;

  Column(Heading heading, TimeOptions time) {
    this.heading = heading;
    this.times = new ColumnTimes(time);
  }

  void add(Cell cell) {
    filled = true;
    String text = cell.text().strip();
    if (PLACEHOLDER.matcher(text).matches()) {
      return;
    }
    example = values++ == 0 ? text : example;
    times.add(text);
    phrases += text.indexOf(' ') >= 0 ? 1 : 0;
    if (cell.kind() == Cell.Kind.STRING) {
      return;
    }
    boolean literal = cell.kind() == Cell.Kind.LITERAL;
    booleans += isBoolean(text) ? 1 : 0;
    containers += literal && (text.startsWith("[") || text.startsWith("{")) ? 1 : 0;
    codes = codes || CODE.matcher(text).matches();
    String point = NumberStyle.POINT.toJson(text);
    String comma = literal ? point : NumberStyle.COMMA.toJson(text);
    withPoint.add(point);
    withComma.add(comma);
    if (twofoldNumber == null && point != null && comma != null && !point.equals(comma)) {
      twofoldNumber = text;
    }
  }

  static boolean isBoolean(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  Heading heading() {
    return heading;
  }

  ColumnTimes times() {
    return times;
  }

  long values() {
    return values;
  }

  /** Whether its first value is a bare number, which only a name can show to be a time. */
  boolean startsWithNumber() {
    return DIGITS.matcher(example).matches();
  }

  /** With a year of two digits and no clock, a date looks no different from a version number. */
  boolean isEvidentlyTimes() {
    return times.matchesPattern() || (!startsWithNumber() && example.matches(".*(\\d{4}|:).*"));
  }

  boolean isFilled() {
    return filled;
  }

  boolean startsWithClock() {
    return CLOCK.matcher(example).matches();
  }

  boolean startsWithHalfOfDay() {
    return example.matches("(?i)[ap]\\.?m\\.?");
  }

  boolean holdsDatesAlone() {
    return !startsWithNumber() && times.isMostlyTimes() && !example.contains(":");
  }

  boolean holdsPhrases() {
    return TOLERANCE * phrases > values;
  }

  /** The style of its numbers, if one reads more of them than the other. */
  Optional<NumberStyle> evidentStyle() {
    long point = withPoint.numbers();
    long comma = withComma.numbers();
    return point == comma || !isTypical(Math.max(point, comma))
        ? Optional.empty()
        : Optional.of(point > comma ? NumberStyle.POINT : NumberStyle.COMMA);
  }

  /** A value such as 1,234, which is another number in each style. */
  Optional<String> twofoldNumber() {
    return Optional.ofNullable(twofoldNumber);
  }

  FieldType type(NumberStyle style) {
    NumberSurvey numbers = style == NumberStyle.POINT ? withPoint : withComma;
    if (isTypical(numbers.numbers())) {
      return codes ? FieldType.TEXT : numbers.type();
    }
    if (isTypical(booleans)) {
      return FieldType.BOOL;
    }
    if (isTypical(containers)) {
      return FieldType.JSON;
    }
    return isEvidentlyTimes()
            && isTypical(times.times())
            && times.survey().doubt().isEmpty()
            && !times.survey().lacksYear()
        ? FieldType.DATETIME
        : FieldType.TEXT;
  }

  private boolean isTypical(long count) {
    return count > 0 && TOLERANCE * (values - count) <= values;
  }
}

package org.siglake.client.time;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** An instant in one of the forms that the grammar has, as the JDK's formatter writes it. */
public record WrittenTime(String text, Instant instant, TimeOptions options) {
  private static final List<String> DATES =
      List.of(
          "yyyy-MM-dd'T'",
          "yyyy-MM-dd ",
          "yyyy/M/d ",
          "yyyy.MM.dd_",
          "yyyy-MM-dd, ",
          "yyyy-MMM-dd ",
          "yyyy-MM-dd'\t'",
          "dd/MMM/yyyy:",
          "dd-MMM-yyyy ",
          "dd-MMM-yy ",
          "EEE, d MMM yyyy ",
          "d MMMM yyyy ",
          "MMM d, yyyy ",
          "EEEE, MMMM d, yyyy 'at' ",
          "yyyy MMM dd ",
          "dd.MM.yyyy ",
          "dd/MM/yyyy ",
          "M/d/yy, ",
          "yy-MM-dd ",
          "yyyy'年'M'月'd'日' ",
          "yyyy. M. d. ",
          "yyyyMMdd-",
          "'W'yyyyMMdd ",
          "MMM ppd ",
          "EEE MMM dd ",
          "'I'MMdd ");
  private static final List<String> FRACTIONS =
      List.of("", ".S", ",SSS", ":SSS", ".SSSSSS", ".SSSSSSSSS");
  private static final List<String> HALVES =
      List.of(
          "",
          "",
          " AM| PM",
          "am|pm",
          "\u202fAM|\u202fPM",
          " a.m.| p.m.",
          " a.\u00a0m.| p.\u00a0m.",
          " A.M.| P.M.");
  private static final List<String> OFFSETS =
      List.of("XXX", "XX", "X", " xxx", " xx", " O", " OOOO", " 'UTC'xx");
  private static final List<String> ZONES =
      List.of("Z", "+01:00", "-03:30", "+05:45", "+14:00", "-10:00", "-05:00");
  private static final List<String> NAMES =
      List.of(
          "CEST +02:00", "PDT -07:00", "WEST +01:00", "ACST +09:30", "UTC Z", "Asia/Tokyo +09:00");
  private static final List<String> MESSAGES =
      List.of("", " started", "] INFO up", " [main] 7 left", "|a", "\tb");

  /** The function gives a number below its argument. */
  public static WrittenTime of(IntUnaryOperator below) {
    String[] named = pick(NAMES, below).split(" ");
    int zoning = below.applyAsInt(3);
    ZoneOffset offset = ZoneOffset.of(zoning == 2 ? named[1] : pick(ZONES, below));
    String fraction = pick(FRACTIONS, below);
    int nanos = below.applyAsInt(1_000_000_000);
    nanos -= nanos % (int) Math.pow(10, 9 - Math.max(0, fraction.length() - 1));
    OffsetDateTime time =
        Instant.ofEpochSecond(86_400L + below.applyAsInt(Integer.MAX_VALUE), nanos)
            .atOffset(offset);
    String date = pick(DATES, below);
    String half = pick(HALVES, below);
    String text =
        format(
                date
                    + (half.isEmpty() ? "HH" : date.endsWith(" ") ? "h" : "hh")
                    + ":mm:ss"
                    + fraction,
                time)
            + (half.isEmpty() ? "" : half.split("\\|")[time.getHour() / 12]);
    String zone =
        zoning == 0 ? "" : zoning == 1 ? format(pick(OFFSETS, below), time) : " " + named[0];
    // A letter cannot follow AM with no space between.
    zone = zone.equals("Z") && !half.isEmpty() ? " Z" : zone;
    int yearPlace = date.contains("y") ? 0 : below.applyAsInt(3);
    text +=
        yearPlace == 0
            ? zone
            : yearPlace == 1
                ? zone + " " + time.getYear()
                : " " + time.getYear() + (zone.isEmpty() ? "" : " " + spaced(zone, time));
    DateOrder order =
        date.matches("dd.MM.yyyy ")
            ? DateOrder.DMY
            : date.startsWith("M/") ? DateOrder.MDY : DateOrder.YMD;
    TimeOptions options =
        Times.options(
            order,
            zoning == 0 ? offset : ZoneOffset.ofHours(-8),
            yearPlace == 0 ? time.getYear() : 1950,
            Instant.parse("2040-01-01T00:00:00Z"));
    return new WrittenTime(text + pick(MESSAGES, below), time.toInstant(), options);
  }

  /** A bare "+14" that stands apart would be a number. */
  private static String spaced(String zone, OffsetDateTime time) {
    return zone.matches("[-+]\\d\\d") ? format("xx", time) : zone.strip();
  }

  private static String pick(List<String> choices, IntUnaryOperator below) {
    return choices.get(below.applyAsInt(choices.size()));
  }

  private static String format(String pattern, OffsetDateTime time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
  }
}

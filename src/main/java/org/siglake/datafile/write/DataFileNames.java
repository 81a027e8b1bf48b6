package org.siglake.datafile.write;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.HiddenColumn;

/**
 * Names data files {@code DAY-UUID.parquet}, or {@code DAY-UUID.seq.parquet} if they store their
 * {@linkplain HiddenColumn hidden columns}. One that is {@linkplain #isGathered gathered} is {@code
 * DAY-UUID.seq.streams.parquet}.
 *
 * <p>Rows dated in 1970 come from a clock that was never set, so retention goes by their arrival.
 * The names of their files end in {@code .arrived-MILLIS.parquet}, with a time since the epoch by
 * which all their rows had arrived. A name is in the manifest, so no file is opened to learn it.
 */
public final class DataFileNames {
  /** East of Greenwich, the first hours of an unset clock lie in the last day of 1969. */
  private static final int FIRST_UNDATED_DAY = -1;

  private static final int LAST_UNDATED_DAY = 364;
  private static final Pattern ARRIVAL = Pattern.compile("\\.arrived-([0-9]{1,18})\\.parquet$");

  private static final String HIDDEN = ".seq";

  private static final String GATHERED = ".streams";

  private DataFileNames() {}

  /**
   * Files that may be merged. Were days of arrival mixed, a trickle of new rows would keep the old
   * ones for ever.
   */
  public record Cohort(int epochDay, @Nullable LocalDate arrivalDay) {
    public static Cohort of(DataFile file) {
      return new Cohort(
          day(file),
          arrival(file).map(time -> LocalDate.ofInstant(time, ZoneOffset.UTC)).orElse(null));
    }
  }

  public static boolean hasHiddenColumns(DataFile file) {
    return hasMark(file, HIDDEN);
  }

  /** Whether a merge has gathered its rows by stream. Another would only mix them again. */
  public static boolean isGathered(DataFile file) {
    return hasMark(file, GATHERED);
  }

  private static boolean hasMark(DataFile file, String mark) {
    String location = file.location();
    return location.indexOf(mark + ".", location.lastIndexOf('/') + 1) >= 0;
  }

  /** Whether a file's rows are dated as by an unset clock. */
  public static boolean isUndated(DataFile file) {
    return isUndated(day(file));
  }

  /** By when the rows of an undated file had arrived, if its name says so. */
  public static Optional<Instant> arrival(DataFile file) {
    return Optional.of(file)
        .filter(DataFileNames::isUndated)
        .map(undated -> ARRIVAL.matcher(undated.location()))
        .filter(Matcher::find)
        .map(name -> Instant.ofEpochMilli(Long.parseLong(name.group(1))));
  }

  /** Where to write rows of one day that had all arrived by a time, if one is known. */
  static String location(
      String directory, int epochDay, @Nullable Instant arrival, RowSelection first) {
    return location(
        directory, epochDay, HiddenColumn.SEQ.isIn(first.batches().get(0)) ? HIDDEN : "", arrival);
  }

  private static String location(
      String directory, int epochDay, String mark, @Nullable Instant arrival) {
    String suffix =
        arrival != null && isUndated(epochDay) ? ".arrived-" + arrival.toEpochMilli() : "";
    return "%s/%s-%s%s%s.parquet"
        .formatted(directory, LocalDate.ofEpochDay(epochDay), UUID.randomUUID(), mark, suffix);
  }

  /** Where to write the file that replaces some of one day. */
  static String replacement(String directory, List<DataFile> replaced, boolean gathered) {
    List<Instant> arrivals = replaced.stream().flatMap(file -> arrival(file).stream()).toList();
    Instant latest =
        arrivals.size() == replaced.size()
            ? arrivals.stream().max(Comparator.naturalOrder()).orElseThrow()
            : null;
    return location(directory, day(replaced.get(0)), gathered ? HIDDEN + GATHERED : HIDDEN, latest);
  }

  private static boolean isUndated(int epochDay) {
    return epochDay >= FIRST_UNDATED_DAY && epochDay <= LAST_UNDATED_DAY;
  }

  private static int day(DataFile file) {
    return file.partition().get(0, Integer.class);
  }
}

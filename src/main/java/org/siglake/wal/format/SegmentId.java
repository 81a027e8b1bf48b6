package org.siglake.wal.format;

import com.google.common.base.Strings;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A segment within its lane. Each writer numbers its segments from 1, without a gap. */
public record SegmentId(WriterId writer, long number) implements Comparable<SegmentId> {
  private static final Pattern FILE_NAME =
      Pattern.compile("(" + WriterId.PATTERN + ")-([0-9]{12})\\.wal");
  private static final Comparator<SegmentId> ORDER =
      Comparator.comparing(SegmentId::writer).thenComparingLong(SegmentId::number);

  public static Optional<SegmentId> ofFileName(String name) {
    Matcher matcher = FILE_NAME.matcher(name);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new SegmentId(new WriterId(matcher.group(1)), Long.parseLong(matcher.group(2))));
  }

  public SegmentId successor() {
    return new SegmentId(writer, number + 1);
  }

  public SegmentId predecessor() {
    return new SegmentId(writer, number - 1);
  }

  public boolean precedes(SegmentId other) {
    return writer.equals(other.writer) && number < other.number;
  }

  public String fileName() {
    return writer + "-" + Strings.padStart(Long.toString(number), 12, '0') + ".wal";
  }

  @Override
  public int compareTo(SegmentId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return fileName();
  }
}

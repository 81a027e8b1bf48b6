package org.siglake.freshness;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.TimeRange;
import org.siglake.table.LostRows;

/**
 * How a view falls short of all the rows that were acknowledged.
 *
 * @param gaps why some rows cannot be read now. Only a caller who asks for it gets such an answer.
 * @param losses rows that can never be read again
 * @param notes what the operator has chosen to leave out
 */
public record Completeness(List<String> gaps, List<LostRows> losses, List<String> notes) {
  public static final Completeness WHOLE = new Completeness(List.of(), List.of(), List.of());

  static Completeness gap(String reason) {
    return new Completeness(List.of(reason), List.of(), List.of());
  }

  static Completeness note(String note) {
    return new Completeness(List.of(), List.of(), List.of(note));
  }

  public Completeness plus(Completeness other) {
    return new Completeness(
        Stream.concat(gaps.stream(), other.gaps.stream()).toList(),
        Stream.concat(losses.stream(), other.losses.stream()).toList(),
        Stream.concat(notes.stream(), other.notes.stream()).toList());
  }

  /** As it bears on a question about some event times. */
  public Completeness within(TimeRange times) {
    return new Completeness(
        gaps, losses.stream().filter(loss -> loss.times().overlaps(times)).toList(), notes);
  }

  /** Refuses to go on without rows that could be read later. */
  public void requireNoGap() {
    if (!gaps.isEmpty()) {
      throw ErrorCode.INCOMPLETE.error(
          "The answer would lack acknowledged rows. %s Try again, or ask for \"allow_partial\": true.",
          gaps.get(0).endsWith(".") ? gaps.get(0) : gaps.get(0) + ".");
    }
  }

  public List<String> warnings() {
    return Stream.of(
            gaps.stream().map(gap -> "Rows are left out. " + gap),
            losses.stream().map(loss -> "Rows are lost. " + loss.cause()),
            notes.stream())
        .flatMap(Function.identity())
        .distinct()
        .sorted()
        .toList();
  }
}

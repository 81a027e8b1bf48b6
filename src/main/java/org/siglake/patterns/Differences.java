package org.siglake.patterns;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is new or far more common in a period than in the time before it, the most telling first.
 *
 * @param columns those that hold the lines, for a finding's {@code regex}
 * @param baselineStart where the time before it begins
 * @param estimated whether the counts are from samples
 */
public record Differences(
    List<Finding> findings,
    List<String> columns,
    long rows,
    long baselineRows,
    Instant baselineStart,
    boolean estimated,
    List<String> warnings) {

  /**
   * One trait, and those that nearly the same rows have.
   *
   * @param example the first of its lines in the sample
   * @param firstLines of a value that has only just appeared, as these often tell what brought it
   */
  public record Finding(
      @JsonUnwrapped Trait trait,
      long count,
      long baselineCount,
      String example,
      List<Trait> alongWith,
      List<Line> firstLines) {}

  @Schema(name = "FirstLine")
  public record Line(Instant time, String line) {}

  /**
   * Either a field's value, or a template of the lines of one level.
   *
   * @param field a column's name, or {@code attributes.} and a path
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Trait(
      @Nullable String field,
      @Nullable String value,
      @Nullable String pattern,
      @Nullable String regex,
      @Nullable String level) {}
}

package org.siglake.patterns;

import java.util.List;

/**
 * The templates of some lines, the most common first.
 *
 * @param columns those that hold the lines
 * @param rows how many lines there are
 * @param sampled how many of them were read. If those are fewer, each count is an estimate.
 * @param truncated whether the sample has more templates than these
 */
public record PatternList(
    List<LogPattern> patterns,
    List<String> columns,
    long rows,
    long sampled,
    boolean truncated,
    List<String> warnings) {
  /**
   * One template.
   *
   * @param pattern with {@code <_>} for each part that varies
   * @param regex finds the lines of that shape, in which most parts that vary are one word
   * @param example one of its lines, cut short if it is long
   * @param samples pairs of the start of a step, in seconds since 1970, and the count in that step
   */
  public record LogPattern(
      String pattern,
      String regex,
      String level,
      long count,
      String example,
      List<List<Long>> samples) {}
}

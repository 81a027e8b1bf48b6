package org.siglake.sql.syntax;

import java.util.Set;

/**
 * Decides which words are keywords.
 *
 * <p>Calcite reserves hundreds of words, among them the commonest column names of logs. We keep
 * only those listed here, and hand it every other word as a name. That also shuts off all of its
 * grammar that we do not offer.
 */
public final class Keywords {
  /** Keywords wherever they stand, except after a dot or as an alias. */
  private static final Set<String> RESERVED =
      words(
          """
          all and any as asc between both case cross desc distinct else end except false fetch from
          full group having ilike in inner intersect is join lateral leading left like limit natural
          not null offset on or order outer right select similar some symmetric then trailing true
          union using when where window with
          """);

  /** Keywords that Calcite accepts as names too. */
  private static final Set<String> UNRESERVED =
      words("first following last next nulls preceding sets unbounded");

  private static final Set<String> FRAME_STARTS = words("between unbounded current interval");

  private static final Set<String> COUNT_STARTS = words("offset first next");

  private Keywords() {}

  static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  /** Whether the token at an index is a word that the parser should take for a name. */
  static boolean isName(SqlText text, int index, boolean inWindow) {
    String word = text.word(index);
    if (word.isEmpty()
        || !Character.isLetter(word.charAt(0))
        || word.endsWith("'")
        || word.endsWith("\"")) {
      return false;
    }
    String before = text.word(index - 1);
    String after = text.word(index + 1);
    if (before.equals(".") || before.equals("as")) {
      return true;
    }
    if (after.equals("(") && Set.of("left", "right", "first", "last").contains(word)) {
      return true;
    }
    return !RESERVED.contains(word)
        && !UNRESERVED.contains(word)
        && !isKeywordHere(text, index, inWindow);
  }

  private static boolean isKeywordHere(SqlText text, int index, boolean inWindow) {
    String before = text.word(index - 1);
    String after = text.word(index + 1);
    boolean afterCount = isNumber(before) && COUNT_STARTS.contains(text.word(index - 2));
    return switch (text.word(index)) {
      case "by" -> Set.of("group", "order", "partition").contains(before);
      case "partition" -> after.equals("by");
      case "within" -> after.equals("group");
      case "grouping" -> after.equals("sets");
      case "ignore", "respect" -> after.equals("nulls");
      case "current" -> after.equals("row");
      case "qualify" ->
          (text.endsOperand(index - 1) || before.equals("all"))
              && !before.equals("by")
              && (text.startsOperand(index + 1) || after.equals("not"));
      case "recursive" -> before.equals("with");
      case "to" -> before.equals("similar");
      case "escape" -> after.endsWith("'");
      case "array" -> after.equals("[");
      case "exists", "values", "rollup", "cube" -> after.equals("(");
      case "filter" -> before.equals(")") && after.equals("(");
      case "over" -> before.equals(")") || before.equals("nulls");
      case "only" -> before.equals("row") || before.equals("rows");
      case "row" -> before.equals("current") || afterCount || after.equals("only");
      case "range" -> inWindow && startsFrame(after);
      case "rows" -> inWindow ? startsFrame(after) : afterCount;
      default -> false;
    };
  }

  private static boolean startsFrame(String word) {
    return FRAME_STARTS.contains(word) || isNumber(word);
  }

  private static boolean isNumber(String word) {
    return !word.isEmpty() && Character.isDigit(word.charAt(0));
  }

  public static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}

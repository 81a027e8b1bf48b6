package org.siglake.patterns;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Sorts lines into clusters as they come, after Drain (He and others, 2017). A line can join only
 * the clusters with its own level and frame, and joins the one that shares most of its words. So
 * each template matches all its lines, to the character. Not thread-safe.
 */
final class LineClusters {
  /** The share of a line's words, besides its numbers and ids, that its cluster must have. */
  private static final double SIMILARITY = 0.6;

  private static final int MAX_CLUSTERS_OF_A_FRAME = 100;
  private static final Pattern ADJACENT_HOLES = Pattern.compile("<_>(?:[ :,/]{0,8}+<_>)++");

  private final Map<List<Object>, List<Cluster>> clusters = new LinkedHashMap<>();

  private final double leastSimilarity;

  LineClusters() {
    this(SIMILARITY);
  }

  /** With 1, lines that differ in a word stay apart, until their frame has too many clusters. */
  LineClusters(double leastSimilarity) {
    this.leastSimilarity = leastSimilarity;
  }

  /** Lines that differ in few words. */
  static final class Cluster {
    private final String level;
    private final List<String> frame;
    private final List<String> words;
    private final BitSet wide = new BitSet();

    private Cluster(String level, Tokens line) {
      this.level = level;
      this.frame = line.frame();
      this.words = new ArrayList<>(line.words());
    }

    String level() {
      return level;
    }

    /** As it is so far, with {@code <_>} for what varies. */
    String template() {
      StringBuilder text = new StringBuilder(frame.get(0));
      for (int i = 0; i < words.size(); i++) {
        text.append(words.get(i)).append(frame.get(i + 1));
      }
      return ADJACENT_HOLES.matcher(text).replaceAll(Tokens.HOLE);
    }

    private String regex() {
      StringBuilder regex = new StringBuilder(quote(frame.get(0)));
      for (int i = 0; i < words.size(); i++) {
        String word = words.get(i);
        regex
            .append(wide.get(i) ? ".+" : word.equals(Tokens.HOLE) ? "\\S+" : quote(word))
            .append(quote(frame.get(i + 1)));
      }
      return regex.toString();
    }

    private static String quote(String text) {
      return com.google.re2j.Pattern.quote(text);
    }

    private double similarity(List<String> others) {
      int fixed = 0;
      int same = 0;
      for (int i = 0; i < words.size(); i++) {
        if (!others.get(i).equals(Tokens.HOLE)) {
          fixed++;
          same += words.get(i).equals(others.get(i)) ? 1 : 0;
        }
      }
      return fixed == 0 ? 1 : (double) same / fixed;
    }

    private void widen(List<String> others) {
      for (int i = 0; i < words.size(); i++) {
        if (!words.get(i).equals(others.get(i))) {
          words.set(i, Tokens.HOLE);
        }
      }
    }
  }

  Cluster add(String level, String text) {
    Tokens line = Tokens.of(text);
    List<Cluster> alike =
        clusters.computeIfAbsent(List.of(level, line.frame()), absent -> new ArrayList<>());
    Optional<Cluster> nearest =
        alike.stream()
            .max(comparingDouble(other -> other.similarity(line.words())))
            .filter(
                other ->
                    other.similarity(line.words()) >= leastSimilarity
                        || alike.size() == MAX_CLUSTERS_OF_A_FRAME);
    Cluster cluster = nearest.orElseGet(() -> new Cluster(level, line));
    if (nearest.isEmpty()) {
      alike.add(cluster);
    }
    cluster.widen(line.words());
    cluster.wide.or(line.wide());
    return cluster;
  }

  /** What finds the lines of some clusters again, in the syntax of RE2. */
  static String regex(List<Cluster> clusters) {
    return clusters.stream()
        .map(Cluster::regex)
        .distinct()
        .sorted()
        .collect(Collectors.joining("|", "(?s)^(?:", ")$"));
  }
}

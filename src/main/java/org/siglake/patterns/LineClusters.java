package org.siglake.patterns;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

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

  /** Lines that differ in few words. */
  static final class Cluster {
    private final List<String> frame;
    private final List<String> words;

    private Cluster(Tokens line) {
      this.frame = line.frame();
      this.words = new ArrayList<>(line.words());
    }

    /** As it is so far, with {@code <_>} for what varies. */
    String template() {
      StringBuilder text = new StringBuilder(frame.get(0));
      for (int i = 0; i < words.size(); i++) {
        text.append(words.get(i)).append(frame.get(i + 1));
      }
      return ADJACENT_HOLES.matcher(text).replaceAll(Tokens.HOLE);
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
            .max(comparingDouble(cluster -> cluster.similarity(line.words())))
            .filter(
                cluster ->
                    cluster.similarity(line.words()) >= SIMILARITY
                        || alike.size() == MAX_CLUSTERS_OF_A_FRAME);
    if (nearest.isEmpty()) {
      Cluster first = new Cluster(line);
      alike.add(first);
      return first;
    }
    nearest.get().widen(line.words());
    return nearest.get();
  }
}

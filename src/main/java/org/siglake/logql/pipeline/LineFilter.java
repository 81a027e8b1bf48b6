package org.siglake.logql.pipeline;

import com.google.re2j.Pattern;
import java.util.List;
import org.siglake.search.Network;

/** Keeps the lines that have any of some needles, or those that have none. */
public record LineFilter(List<Needle> needles, boolean negated) implements Stage {
  /** What a line is searched for. */
  public sealed interface Needle {
    boolean isIn(String line);
  }

  public record Text(String text) implements Needle {
    @Override
    public boolean isIn(String line) {
      return line.contains(text);
    }
  }

  public record Regex(Pattern regex) implements Needle {
    @Override
    public boolean isIn(String line) {
      return regex.matcher(line).find();
    }
  }

  public record Address(Network network) implements Needle {
    @Override
    public boolean isIn(String line) {
      return network.occursIn(line);
    }
  }

  @Override
  public boolean process(Entry entry) {
    return negated != needles.stream().anyMatch(needle -> needle.isIn(entry.line()));
  }

  @Override
  public Demand reads() {
    return Demand.LINE;
  }

  @Override
  public boolean dropsLines() {
    return true;
  }
}

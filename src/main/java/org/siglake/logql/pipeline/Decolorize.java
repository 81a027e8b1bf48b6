package org.siglake.logql.pipeline;

import org.siglake.tokenizer.EscapeSequences;

/** Takes the codes of colours out of the line. */
public record Decolorize() implements Stage {
  @Override
  public boolean process(Entry entry) {
    if (entry.line().indexOf(EscapeSequences.ESCAPE) >= 0) {
      entry.setLine(EscapeSequences.strip(entry.line()));
    }
    return true;
  }

  @Override
  public Demand reads() {
    return Demand.LINE;
  }

  @Override
  public boolean changesLine() {
    return true;
  }
}

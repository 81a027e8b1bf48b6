package org.siglake.tail;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.JsonLineWriter;
import org.siglake.tail.Mailbox.Events;

/** A frame's rows as server-sent events, in pieces small enough to hand to a socket. */
record EventText(List<Events> pieces, int unsent) {
  private static final int PIECE_BYTES = 32 * 1024;

  /** A socket takes a row whole, and what it has taken cannot be dropped. */
  private static final int MAX_ROW_BYTES = 256 * 1024;

  static EventText of(Mailbox.Frame frame, BufferAllocator allocator) {
    Cutter cutter = new Cutter(frame.index());
    try {
      JsonLineWriter.ofFrame(frame.encoded(), allocator, cutter::add);
    } catch (OutOfMemoryException e) {
      return new EventText(List.of(), frame.rows());
    }
    cutter.cut();
    return new EventText(
        cutter.pieces, frame.rows() - cutter.pieces.stream().mapToInt(Events::rows).sum());
  }

  private static final class Cutter {
    private final List<Events> pieces = new ArrayList<>();
    private final ByteBuilder text = new ByteBuilder();
    private final String eventStart;
    private int rows;

    Cutter(IndexId index) {
      eventStart = "data: {\"index\":\"" + index + "\",\"row\":";
    }

    void add(ByteBuilder row) {
      if (row.length() <= MAX_ROW_BYTES) {
        text.append(eventStart).append(row).append("}\n\n");
        rows++;
      }
      if (text.length() >= PIECE_BYTES) {
        cut();
      }
    }

    void cut() {
      if (rows > 0) {
        pieces.add(new Events(Arrays.copyOf(text.array(), text.length()), rows));
        text.clear();
        rows = 0;
      }
    }
  }
}

package org.siglake.client;

import static org.siglake.client.format.Counts.count;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalLong;

/** One line on a terminal, redrawn as a file is read and wiped at the end. Not thread-safe. */
final class ProgressBar implements AutoCloseable {
  private static final int CELLS = 30;
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

  private final PrintWriter terminal;
  private final OptionalLong totalBytes;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;
  private int drawnWidth;

  ProgressBar(PrintWriter terminal, OptionalLong totalBytes) {
    this.terminal = terminal;
    this.totalBytes = totalBytes;
  }

  void update(long bytes, long rows) {
    long now = System.nanoTime();
    if (now - drawnAt >= REDRAW_NANOS) {
      drawnAt = now;
      draw(bar(bytes) + count(rows, "row") + " sent");
    }
  }

  private String bar(long bytes) {
    if (totalBytes.isEmpty()) {
      return "";
    }
    // A log can grow while it is read.
    double share = Math.min(1, (double) bytes / Math.max(1, totalBytes.getAsLong()));
    int filled = (int) (share * CELLS);
    return "[%s%s] %3s%%  "
        .formatted("#".repeat(filled), "-".repeat(CELLS - filled), (int) (share * 100));
  }

  private void draw(String line) {
    terminal.print(line + " ".repeat(Math.max(0, drawnWidth - line.length())) + "\r");
    terminal.flush();
    drawnWidth = line.length();
  }

  @Override
  public void close() {
    if (drawnWidth > 0) {
      draw("");
    }
  }
}

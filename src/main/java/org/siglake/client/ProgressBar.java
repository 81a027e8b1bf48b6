package org.siglake.client;

import static org.siglake.client.format.Counts.count;

import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One line on a terminal, redrawn as a file is read and wiped at the end. Not thread-safe. */
final class ProgressBar implements AutoCloseable {
  private static final int CELLS = 30;
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

  private final PrintWriter terminal;
  private final LongSupplier rows;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;
  private int drawnWidth;

  /** Takes the count of the rows that have been sent. */
  ProgressBar(PrintWriter terminal, LongSupplier rows) {
    this.terminal = terminal;
    this.rows = rows;
  }

  void update(double read) {
    long now = System.nanoTime();
    if (now - drawnAt >= REDRAW_NANOS) {
      drawnAt = now;
      int percent = (int) Math.min(100, 100 * read);
      String bar = Strings.padEnd("#".repeat(percent * CELLS / 100), CELLS, '-');
      draw("[%s] %3s%%  %s sent".formatted(bar, percent, count(rows.getAsLong(), "row")));
    }
  }

  private void draw(String line) {
    terminal.print(Strings.padEnd(line, drawnWidth, ' ') + "\r");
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

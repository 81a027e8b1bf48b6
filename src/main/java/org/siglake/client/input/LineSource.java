package org.siglake.client.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a file, or the records of a container in it. Not thread-safe. */
public interface LineSource {
  int SAMPLE_LINES = 1000;
  int SAMPLE_CHARS = 1 << 20;

  /** Null at the end. */
  @Nullable Line next() throws IOException;

  /** Takes the first lines, by which to tell a format. Damage after the first ends them. */
  default List<Line> sample() throws IOException {
    List<Line> sample = new ArrayList<>();
    long chars = 0;
    try {
      for (Line line;
          sample.size() < SAMPLE_LINES && chars < SAMPLE_CHARS && (line = next()) != null; ) {
        sample.add(line);
        chars += Math.min(line.text().length(), SAMPLE_CHARS / 8);
      }
    } catch (IOException e) {
      if (sample.isEmpty()) {
        throw e;
      }
    }
    return sample;
  }
}

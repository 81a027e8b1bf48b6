package org.siglake.ingest;

import java.util.List;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.Lane;

/** Hears of the rows that ingest is about to write, on the request's thread. It must not wait. */
public interface RowListener {
  void publish(Lane lane, List<FramePayload> frames);
}

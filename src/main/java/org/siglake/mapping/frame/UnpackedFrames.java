package org.siglake.mapping.frame;

import java.util.ArrayList;
import java.util.List;
import org.siglake.bytes.Scratch;

/** The rows of some frames, decompressed and checked. They can be read until this is closed. */
public final class UnpackedFrames implements AutoCloseable {
  private final Scratch streams;
  private final List<FrameRows> frames = new ArrayList<>();

  /** Throws a {@link MalformedFrameException} if a frame is not as an encoder writes it. */
  public UnpackedFrames(List<FramePayload> packed) {
    this.streams = new Scratch(packed.stream().mapToInt(FramePayload::arrowBytes).sum());
    int offset = 0;
    try {
      for (FramePayload frame : packed) {
        frames.add(FrameParser.parse(frame.unpack(streams.array(), offset), frame.count()));
        offset += frame.arrowBytes();
      }
    } catch (RuntimeException e) {
      throw new MalformedFrameException(e);
    }
  }

  public List<FrameRows> frames() {
    return frames;
  }

  @Override
  public void close() {
    streams.close();
  }
}

package org.siglake.mapping;

import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reads or writes an array in whole blocks, where a stream's channel would copy each twice. Without
 * an array, it counts what is written. Not thread-safe.
 */
final class ByteArrayChannel implements ByteChannel {
  private final byte @Nullable [] array;
  private int position;

  ByteArrayChannel(byte @Nullable [] array) {
    this.array = array;
  }

  int position() {
    return position;
  }

  @Override
  public int read(ByteBuffer target) {
    if (array == null || position == array.length) {
      return -1;
    }
    int count = Math.min(target.remaining(), array.length - position);
    target.put(array, position, count);
    position += count;
    return count;
  }

  @Override
  public int write(ByteBuffer source) {
    int count = source.remaining();
    if (array == null) {
      source.position(source.limit());
    } else {
      source.get(array, position, count);
    }
    position += count;
    return count;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}

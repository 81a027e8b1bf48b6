package org.siglake.bytes;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.util.Arrays;

/** Compresses what is kept for a minute or two, at one of zstd's quickest levels. */
public final class QuickZstd {
  private static final int LEVEL = -5;

  private QuickZstd() {}

  /** One frame of the first so many bytes. */
  public static byte[] compress(byte[] bytes, int length) {
    try (Scratch scratch = new Scratch(Math.toIntExact(Zstd.compressBound(length)));
        ZstdCompressCtx zstd = new ZstdCompressCtx()) {
      byte[] room = scratch.array();
      return Arrays.copyOf(
          room, zstd.setLevel(LEVEL).compressByteArray(room, 0, room.length, bytes, 0, length));
    }
  }
}

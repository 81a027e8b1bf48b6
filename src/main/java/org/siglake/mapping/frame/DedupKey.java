package org.siglake.mapping.frame;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import org.siglake.bytes.ByteBuilder;

/** A hash of 128 bits by which rows are known when they are sent again. It is stored in the WAL. */
public record DedupKey(long high, long low) {
  public static DedupKey ofId(String id) {
    return of(hasher('i', id));
  }

  public static DedupKey ofDocument(String id, ByteBuilder content) {
    return of(hasher('d', id).putBytes(content.array(), 0, content.length()));
  }

  public static DedupKey ofRequest(String idempotencyKey) {
    return of(hasher('r', idempotencyKey));
  }

  /** The key of the same request with one body. */
  public DedupKey withBody(HashCode body) {
    return of(hasher('b', "").putLong(high).putLong(low).putBytes(body.asBytes()));
  }

  /** The key of a run of a request's rows. A crash can leave some runs stored and others not. */
  public DedupKey withRows(long first, int count) {
    return of(hasher('f', "").putLong(high).putLong(low).putLong(first).putInt(count));
  }

  private static Hasher hasher(char kind, String name) {
    return Hashing.murmur3_128()
        .newHasher()
        .putChar(kind)
        .putInt(name.length())
        .putUnencodedChars(name);
  }

  private static DedupKey of(Hasher hasher) {
    ByteBuffer bytes = ByteBuffer.wrap(hasher.hash().asBytes());
    return new DedupKey(bytes.getLong(), bytes.getLong());
  }
}

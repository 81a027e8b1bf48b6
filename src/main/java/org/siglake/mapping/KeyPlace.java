package org.siglake.mapping;

import java.util.List;
import java.util.stream.Stream;

/** A key, with the numbers that its path and its companions have in a {@link PathTable}. */
@SuppressWarnings("ArrayRecordComponent")
record KeyPlace(SenderKey key, int path, int[] companions) {
  static PathTable tableOf(Stream<SenderKey> keys) {
    return new PathTable(
        keys.flatMap(key -> Stream.concat(Stream.of(key.path()), key.companions().stream()))
            .toList());
  }

  static KeyPlace[] of(List<SenderKey> keys, PathTable paths) {
    return keys.stream()
        .map(
            key ->
                new KeyPlace(
                    key,
                    paths.numberOf(key.path()),
                    key.companions().stream().mapToInt(paths::numberOf).toArray()))
        .toArray(KeyPlace[]::new);
  }
}

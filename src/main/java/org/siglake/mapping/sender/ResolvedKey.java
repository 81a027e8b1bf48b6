package org.siglake.mapping.sender;

import java.util.List;
import java.util.stream.Stream;
import org.siglake.json.PathTable;

/** A key, with the numbers that its path and its companions have in a {@link PathTable}. */
@SuppressWarnings("ArrayRecordComponent")
public record ResolvedKey(SenderKey key, int path, int[] companions) {
  public static PathTable tableOf(Stream<SenderKey> keys) {
    return new PathTable(
        keys.flatMap(key -> Stream.concat(Stream.of(key.path()), key.companions().stream()))
            .toList());
  }

  public static ResolvedKey[] of(List<SenderKey> keys, PathTable paths) {
    return keys.stream()
        .map(
            key ->
                new ResolvedKey(
                    key,
                    paths.numberOf(key.path()),
                    key.companions().stream().mapToInt(paths::numberOf).toArray()))
        .toArray(ResolvedKey[]::new);
  }
}

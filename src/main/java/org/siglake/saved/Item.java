package org.siglake.saved;

import java.time.Instant;
import java.util.List;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexLimit;
import org.siglake.security.Identity;
import org.springframework.http.ResponseEntity;

/**
 * A definition as it is stored.
 *
 * @param etag new at each change
 * @param author who made the last change
 */
public record Item<T extends Definition>(
    String id, String etag, Identity author, Instant updatedAt, T definition) {

  /** The indexes that it may tell of. Only those who may read them all can see it. */
  public IndexLimit reach() {
    String index = definition.index();
    if (index == null || IndexId.tryParse(index).filter(IndexId::isSystemTable).isPresent()) {
      return author.limit();
    }
    IndexLimit named = IndexLimit.of(List.of(index));
    return author.limit().covers(named) ? named : author.limit();
  }

  /** For the answer to a GET or a PUT. */
  public <B> ResponseEntity<B> answer(B body) {
    return ResponseEntity.ok().eTag(etag).body(body);
  }
}

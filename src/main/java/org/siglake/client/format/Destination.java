package org.siglake.client.format;

import java.util.Optional;
import org.siglake.mapping.DocMapping;

/** Where the rows of a file go, and what their {@code source} is. */
public record Destination(Index index, String source, RowSink rows) {
  /** The index of an import. It is created last, so that a file which is refused leaves none. */
  public interface Index {
    /** Its shape, if it exists or a template decides it. */
    Optional<DocumentShape> find();

    DocumentShape findOrCreate(DocMapping proposed);
  }
}

package org.siglake.client.format;

import org.siglake.mapping.sender.MappingPreview;

/**
 * Adds what a file says of its rows to documents that do not say it themselves, for an index in the
 * shape of {@code events}. Not thread-safe.
 */
public final class FileLabels {
  private final String source;
  private final String sourcetype;
  private final MappingPreview sent = new MappingPreview();

  public FileLabels(String source, String sourcetype) {
    this.source = source;
    this.sourcetype = sourcetype;
  }

  /** Returns a valid JSON object with its labels. */
  public String add(String object) {
    DocumentBuilder document = DocumentBuilder.extend(object);
    add(object, document);
    return document.build();
  }

  /**
   * Adds the labels to the document that is made of a line, and the line as its text if it has
   * none. Left to itself the server would take the whole document, with what was added to it.
   */
  void addWithText(String line, DocumentBuilder document) {
    add(line, document);
    if (!sent.hasText()) {
      document.put("raw", sent.asText());
    }
  }

  private void add(String object, DocumentBuilder document) {
    sent.parse(object);
    if (!sent.hasService()) {
      // slog and ECS have an object under "source", which a second member of that name would
      // replace.
      addUnderFreeKey(document, source, "source", "service.name");
    }
    addUnderFreeKey(document, sourcetype, "sourcetype");
  }

  private void addUnderFreeKey(DocumentBuilder document, String value, String... keys) {
    for (String key : keys) {
      if (!sent.has(key)) {
        document.put(key, value);
        return;
      }
    }
  }
}

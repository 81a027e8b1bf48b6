package org.siglake.client.format;

import org.siglake.mapping.sender.MappingPreview;

/**
 * Adds what a file says of its rows to documents that do not say it themselves, for an index in the
 * shape of {@code events}. Not thread-safe.
 */
public final class FileLabels {
  private final String sourcetype;
  private final MappingPreview sent = new MappingPreview();

  public FileLabels(String sourcetype) {
    this.sourcetype = sourcetype;
  }

  /** Returns a valid JSON object with its labels. */
  public String add(String object, String source) {
    DocumentBuilder document = DocumentBuilder.extend(object);
    add(object, source, document);
    return document.build();
  }

  /**
   * Adds the labels to the document that is made of a line, and the line as its text if it has
   * none. Left to itself the server would take the whole document, with what was added to it.
   */
  void addWithText(String line, String source, DocumentBuilder document) {
    add(line, source, document);
    document.put("raw", sent.hasText() ? null : sent.asText());
  }

  private void add(String object, String source, DocumentBuilder document) {
    sent.parse(object);
    // slog and ECS have an object under "source", which a second member of that name would replace.
    String key = !sent.has("source") ? "source" : sent.has("service.name") ? null : "service.name";
    document.put(key, sent.hasService() ? null : source);
    document.put("sourcetype", sent.has("sourcetype") ? null : sourcetype);
  }
}

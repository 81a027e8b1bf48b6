package org.siglake.loki.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.redact.Redactor;
import org.siglake.logql.PushedRows;
import org.siglake.logql.text.GoStrings;
import org.siglake.logql.text.LabelNames;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.EventEncoder;
import org.siglake.mapping.sender.LevelDetector;

/**
 * Makes rows of one stream's entries after another's, and notes those it refuses. Not thread-safe.
 */
final class StreamRows {
  private static final List<String> HOST_LABELS =
      List.of("host", "hostname", "host_name", "node_name", "k8s_node_name");

  /** With its stream's, so that a row's attributes can be mapped. */
  private static final int MAX_LABELS = DocumentEncoder.MAX_KEYS / 2;

  private final EventEncoder encoder;
  private final Redactor redactor;
  private final long arrivalNanos;
  private final long maxEntryBytes;
  private final EventEncoder.Row row = new EventEncoder.Row();
  private final ByteBuilder marks = new ByteBuilder();
  private final Set<String> metadata = new HashSet<>();

  private Set<String> labels = Set.of();
  private int labelBytes;
  private @Nullable String streamFault;
  private boolean hasStreams;
  private long refused;
  private String firstRefusal = "";

  StreamRows(EventEncoder encoder, Redactor redactor, PendingRows pending, long maxEntryBytes) {
    this.encoder = encoder;
    this.redactor = redactor;
    this.arrivalNanos = pending.arrivalNanos();
    this.maxEntryBytes = maxEntryBytes;
    row.sourcetype.append("loki");
    row.index.append(EventEncoder.DEFAULT_INDEX);
  }

  void startStream(Map<String, String> sent) {
    Optional<String> invalid =
        sent.keySet().stream().filter(name -> !LabelNames.isValid(name)).findFirst();
    if (invalid.isPresent() || sent.values().stream().allMatch(String::isEmpty)) {
      refuseStream(
          invalid
              .map(
                  name ->
                      "%s is no name of a label, which has only letters, digits and _"
                          .formatted(GoStrings.quote(Ascii.truncate(name, 100, "..."))))
              .orElse("its stream has no label"));
      return;
    }
    SortedMap<String, String> kept = new TreeMap<>(sent);
    kept.replaceAll(redactor::text);
    kept.values().removeIf(String::isEmpty);
    kept.put(
        LabelNames.SERVICE, first(PushedRows.SERVICE_LABELS, kept, PushedRows.UNKNOWN_SERVICE));
    row.source
        .clear()
        .append(redactor.text("source", first(List.of(LabelNames.SERVICE), kept, "")));
    row.host
        .clear()
        .append(redactor.text("host", first(HOST_LABELS, kept, EventEncoder.DEFAULT_HOST)));
    row.attributes.clear();
    kept.forEach(this::appendAttribute);
    labels = kept.keySet();
    labelBytes = row.attributes.length();
    hasStreams = true;
    streamFault = null;
    reset();
  }

  /** Each of its entries is refused for the reason. */
  void refuseStream(String reason) {
    hasStreams = true;
    streamFault = reason;
  }

  /** For the next entry's text, in well-formed UTF-8. */
  ByteBuilder line() {
    return row.raw.clear();
  }

  void addMetadata(String key, String sent) {
    String value = key.isBlank() ? "" : redactor.text(key, sent);
    if (!value.isEmpty() && streamFault == null) {
      String name = LabelNames.of(Character.isDigit(key.charAt(0)) ? "key_" + key : key);
      // A rule may name the key as it was sent, or as it is stored.
      value = name.equals(key) ? value : redactor.text(name, value);
      String free = freeName(name);
      value = free.equals(name) ? value : redactor.text(free, value);
      value = free.equals(LabelNames.LEVEL) ? LevelDetector.normalize(value) : value;
      if (!value.isEmpty()) {
        appendAttribute(free, value);
        marks.append(marks.isEmpty() ? "{\"" : ",\"").append(free).append("\":true");
        metadata.add(free);
      }
    }
  }

  /** An entry without a time has that of its arrival. */
  void endEntry(OptionalLong nanos) {
    if (streamFault != null) {
      refuseEntry(streamFault);
    } else if (row.raw.length() + row.attributes.length() > maxEntryBytes) {
      refuseEntry(
          "with its labels it is larger than the limit of %d bytes (--max-document-bytes)"
              .formatted(maxEntryBytes));
    } else if (labels.size() + metadata.size() > MAX_LABELS) {
      refuseEntry("it has more than %d labels".formatted(MAX_LABELS));
    } else {
      if (!marks.isEmpty()) {
        row.attributes.append(",\"" + PushedRows.METADATA + "\":").append(marks).append('}');
      }
      row.attributes.append('}');
      redactor.text("body", row.raw);
      encoder.add(nanos.orElse(arrivalNanos), row);
      reset();
    }
  }

  void refuseEntry(String reason) {
    if (refused++ == 0) {
      firstRefusal = reason;
    }
    reset();
  }

  void requireStreams() {
    if (!hasStreams) {
      throw ErrorCode.UNPROCESSABLE.error("The push has no stream.");
    }
  }

  void requireNoRefusal() {
    if (refused > 0) {
      throw SiglakeException.invalid(
          "%s, and any others are stored. The first was refused since %s.",
          refused == 1 ? "One entry was refused" : refused + " entries were refused", firstRefusal);
    }
  }

  /** Several keys may come to one name, and none may take another's value away. */
  private String freeName(String name) {
    String free = isTaken(name) ? name + LabelNames.EXTRACTED : name;
    for (int number = labels.size() + metadata.size(); isTaken(free); number++) {
      free = name + LabelNames.EXTRACTED + "_" + number;
    }
    return free;
  }

  private boolean isTaken(String name) {
    return labels.contains(name) || metadata.contains(name);
  }

  private void reset() {
    row.raw.clear();
    row.attributes.setLength(labelBytes);
    marks.clear();
    metadata.clear();
  }

  private void appendAttribute(String name, String value) {
    byte[] text = value.getBytes(UTF_8);
    row.attributes
        .append(row.attributes.isEmpty() ? "{\"" : ",\"")
        .append(name)
        .append("\":")
        .appendJsonString(text, 0, text.length);
  }

  private static String first(List<String> names, Map<String, String> labels, String otherwise) {
    return names.stream().map(labels::get).filter(Objects::nonNull).findFirst().orElse(otherwise);
  }
}

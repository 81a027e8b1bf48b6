package org.siglake.backup;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.OutputFile;
import org.siglake.catalog.Rejects;
import org.siglake.storage.warehouse.MetadataChecksums;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes Iceberg's own files anew for the warehouse that they are restored to. They name each other
 * and the data files by absolute locations, which other engines follow. Not thread-safe.
 */
final class Relocation {
  /**
   * In the order in which files must be written: manifests, which are metadata, before their lists.
   */
  enum Kind {
    UNCHANGED,
    METADATA,
    MANIFEST_LIST
  }

  private final Warehouse warehouse;

  /** A list records the length of each manifest, which changes with the locations in it. */
  private final Map<WarehouseKey, Long> lengths = new HashMap<>();

  Relocation(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  static Kind kindOf(WarehouseKey file) {
    if (file.names().get(0).equals(RecordStore.ROOT.name())
        || !file.parent().name().equals("metadata")) {
      return Kind.UNCHANGED;
    }
    return file.name().startsWith("snap-") ? Kind.MANIFEST_LIST : Kind.METADATA;
  }

  void write(WarehouseKey file, byte[] content) throws IOException {
    warehouse.store().createFolder(file.parent());
    warehouse.store().createFolder(file.parent().parent().child("data"));
    OutputFile target = warehouse.newOutputFile(warehouse.location(file));
    try (OutputStream out = target.create()) {
      if (file.name().endsWith(".avro")) {
        writeAvro(content, out);
      } else {
        out.write(metadata(content));
      }
    }
    lengths.put(file, warehouse.store().input(file).getLength());
  }

  String moved(Object location) {
    return warehouse.location(Warehouse.fileKey(location.toString()));
  }

  private byte[] metadata(byte[] content) {
    ObjectNode table = (ObjectNode) JsonMapper.shared().readTree(content);
    table.remove(MetadataChecksums.JSON_KEY);
    table.put("location", warehouse.location(Warehouse.tableKey(table.get("location").asString())));
    // A backup has no earlier versions, no replaced snapshots and no other engine's statistics.
    table.remove(List.of("metadata-log", "statistics", "partition-statistics"));
    List<JsonNode> pinned = table.path("refs").findValues("snapshot-id");
    for (String history : List.of("snapshots", "snapshot-log")) {
      table
          .withArrayProperty(history)
          .removeIf(entry -> !pinned.contains(entry.get("snapshot-id")));
    }
    table.path("snapshots").forEach(snapshot -> move(snapshot, "manifest-list"));
    if (table.get("properties") instanceof ObjectNode properties && properties.has(Rejects.FILES)) {
      JsonNode files = JsonMapper.shared().readTree(properties.get(Rejects.FILES).asString());
      files.findParents("file-path").forEach(file -> move(file, "file-path"));
      properties.put(Rejects.FILES, files.toString());
    }
    return JsonMapper.shared().writeValueAsBytes(table);
  }

  private void move(JsonNode parent, String key) {
    ((ObjectNode) parent).put(key, moved(parent.get(key).asString()));
  }

  private void writeAvro(byte[] content, OutputStream out) throws IOException {
    try (DataFileStream<GenericRecord> in =
            new DataFileStream<>(new ByteArrayInputStream(content), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> copy = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(
              key -> !DataFileWriter.isReservedMeta(key) && !key.equals(MetadataChecksums.AVRO_KEY))
          .forEach(key -> copy.setMeta(key, in.getMeta(key)));
      copy.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
          .create(in.getSchema(), out);
      for (GenericRecord entry : in) {
        if (entry.hasField("data_file")) {
          GenericRecord file = (GenericRecord) entry.get("data_file");
          file.put("file_path", moved(file.get("file_path")));
        } else {
          String manifest = moved(entry.get("manifest_path"));
          entry.put("manifest_path", manifest);
          entry.put(
              "manifest_length",
              requireNonNull(lengths.get(Warehouse.fileKey(manifest)), manifest));
        }
        copy.append(entry);
      }
    }
  }
}

package org.siglake.benchmark;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.Timestamps;
import io.airlift.compress.snappy.SnappyCompressor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/**
 * A batch as a push to Loki. A stream has as labels all that a collector knows of its pod, so that
 * a row tells as much as one of {@code _bulk}.
 */
final class LokiBodies {
  private LokiBodies() {}

  static byte[] json(List<LogRow> rows) {
    List<Map<String, Object>> streams = new ArrayList<>();
    for (List<PodRow> lines : streams(rows)) {
      streams.add(
          ImmutableMap.of(
              "stream",
              labels(lines.get(0)),
              "values",
              Lists.transform(lines, LokiBodies::jsonEntry)));
    }
    return JsonMapper.shared().writeValueAsBytes(Map.of("streams", streams));
  }

  static byte[] protobuf(List<LogRow> rows) {
    UnknownFieldSet.Builder request = UnknownFieldSet.newBuilder();
    for (List<PodRow> lines : streams(rows)) {
      String labels =
          labels(lines.get(0)).entrySet().stream()
              .map(it -> it.getKey() + "=\"" + it.getValue() + '"')
              .collect(Collectors.joining(", ", "{", "}"));
      UnknownFieldSet.Builder stream =
          add(UnknownFieldSet.newBuilder(), 1, ByteString.copyFromUtf8(labels));
      lines.forEach(row -> add(stream, 2, protobufEntry(row)));
      add(request, 1, stream.build().toByteString());
    }
    byte[] plain = request.build().toByteArray();
    SnappyCompressor snappy = new SnappyCompressor();
    byte[] block = new byte[snappy.maxCompressedLength(plain.length)];
    return Arrays.copyOf(block, snappy.compress(plain, 0, plain.length, block, 0, block.length));
  }

  private static Collection<List<PodRow>> streams(List<LogRow> rows) {
    return rows.stream()
        .map(PodRow.class::cast)
        .collect(
            Collectors.groupingBy(
                row -> row.pod().name() + row.stream(), LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static Map<String, String> labels(PodRow row) {
    Map<String, String> labels = new TreeMap<>(Map.of("stream", row.stream()));
    row.pod()
        .resource()
        .forEach((key, value) -> labels.put(CharMatcher.anyOf("./-").replaceFrom(key, '_'), value));
    return labels;
  }

  private static List<Object> jsonEntry(PodRow row) {
    String time = Long.toString(nanos(row));
    return row.traceId() == null
        ? List.of(time, row.message())
        : List.of(time, row.message(), Map.of("trace_id", row.traceId()));
  }

  private static ByteString protobufEntry(PodRow row) {
    UnknownFieldSet.Builder entry =
        add(UnknownFieldSet.newBuilder(), 1, Timestamps.fromNanos(nanos(row)).toByteString());
    add(entry, 2, ByteString.copyFromUtf8(row.message()));
    if (row.traceId() != null) {
      UnknownFieldSet.Builder pair =
          add(UnknownFieldSet.newBuilder(), 1, ByteString.copyFromUtf8("trace_id"));
      add(entry, 3, add(pair, 2, ByteString.copyFromUtf8(row.traceId())).build().toByteString());
    }
    return entry.build().toByteString();
  }

  private static long nanos(PodRow row) {
    return TimeUnit.MILLISECONDS.toNanos(row.epochMillis()) + row.nanos();
  }

  private static UnknownFieldSet.Builder add(
      UnknownFieldSet.Builder message, int field, ByteString value) {
    return message.mergeLengthDelimitedField(field, value);
  }
}

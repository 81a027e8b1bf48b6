package org.siglake.mapping.mapper;

import java.util.List;
import java.util.stream.Stream;
import org.siglake.json.PathTable;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.sender.ResolvedKey;
import org.siglake.mapping.sender.SenderKey;
import org.siglake.mapping.sender.SenderKeys;

/**
 * Where each column of a table looks in a document, worked out once for all its batches.
 *
 * @param places for each source
 * @param traceIds where to look for the attribute {@code trace_id}, if rows are to get one
 */
@SuppressWarnings("ArrayRecordComponent")
record DocumentLayout(
    List<FieldSource> sources,
    PathTable paths,
    List<ResolvedKey[]> places,
    ResolvedKey[] traceIds) {

  static DocumentLayout of(DocMapping mapping) {
    List<FieldSource> sources = FieldSource.of(mapping);
    boolean copiesTraceId =
        mapping.resemblesEvents()
            && mapping.mode() != MappingMode.LENIENT
            && mapping.fieldMappings().stream()
                .flatMap(field -> Stream.of(field.name(), field.key()))
                .noneMatch(SenderKeys.TRACE_ID_NAME::equals);
    List<SenderKey> traceIds = copiesTraceId ? SenderKeys.TRACE_ID : List.of();
    PathTable paths =
        ResolvedKey.tableOf(
            Stream.concat(
                sources.stream().flatMap(source -> source.keys().stream()), traceIds.stream()));
    return new DocumentLayout(
        sources,
        paths,
        sources.stream().map(source -> ResolvedKey.of(source.keys(), paths)).toList(),
        ResolvedKey.of(traceIds, paths));
  }
}

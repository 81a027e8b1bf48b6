package org.siglake.sql.delete;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenValues;
import org.siglake.datafile.index.HeapBatch;
import org.siglake.datafile.index.HeapIndex;
import org.siglake.datafile.index.RowIndex;
import org.siglake.freshness.BufferedRows;
import org.siglake.freshness.IndexedRows;
import org.siglake.freshness.StoredTable;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;

/** A view of rows that are shaped like a table's, and are in none of its files. */
public record UnstoredRows(TableState table, TableFiles storage, Schema schema, BufferedRows rows)
    implements TableView {
  /** The column that numbers mapped documents, from 0. No field can have the name. */
  public static final String NUMBER = "$number";

  /** The rows of a view that are not committed yet. */
  public static UnstoredRows bufferOf(TableView view) {
    return new UnstoredRows(
        view.table(), view.storage(), view.schema(), view.buffer(TimeRange.ALL));
  }

  /** Documents as the rows that they would be, if the table required and refused no field. */
  public static UnstoredRows ofDocuments(
      StoredTable stored, FramePayload documents, BufferAllocator allocator) {
    TableState table = stored.table();
    DocMapping mapping = takingAnything(stored.mapping());
    List<NestedField> columns = new ArrayList<>();
    table.schema().columns().forEach(column -> columns.add(column.asOptional()));
    columns.add(
        NestedField.optional(table.schema().highestFieldId() + 1, NUMBER, Types.LongType.get()));
    Schema schema = new Schema(columns);
    FileLayout own = table.fileLayout();
    FileLayout layout =
        new FileLayout(
            schema, own.partitioning(), own.order(), own.metrics(), mapping, own.promotions());
    RowMapper mapper = new RowMapper(mapping, new MappingSettings(false));
    try (VectorSchemaRoot mapped =
            HiddenValues.withLevels(
                mapper.map(List.of(documents), allocator).columns(),
                new LevelDetector(mapping),
                allocator);
        BigIntVector numbers = new BigIntVector(NUMBER, allocator)) {
      IntStream.range(0, documents.count()).forEach(row -> numbers.setSafe(row, row));
      numbers.setValueCount(documents.count());
      HeapBatch batch = new HeapBatch(layout, mapped.addVector(0, numbers));
      RowIndex index = new HeapIndex(mapping, () -> batch, use -> {});
      IndexedRows rows = new IndexedRows(batch.rows(), batch.weight(), batch.times(), index);
      return new UnstoredRows(
          table, stored.storage(), schema, new BufferedRows.Mapped(List.of(rows)));
    }
  }

  private static DocMapping takingAnything(DocMapping mapping) {
    List<FieldMapping> fields = new ArrayList<>();
    for (FieldMapping field : mapping.fieldMappings()) {
      boolean isTime = field.name().equals(mapping.timestampField());
      fields.add(
          new FieldMapping(field.name(), field.type(), field.tokenizer(), isTime, field.path()));
    }
    return new DocMapping(
        MappingMode.DYNAMIC,
        mapping.timestampField(),
        fields,
        mapping.tagFields(),
        mapping.defaultSearchFields());
  }

  @Override
  public List<DataFile> files() {
    return List.of();
  }

  @Override
  public BufferedRows buffer(TimeRange times) {
    return rows.within(times);
  }
}

package org.siglake.client;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.FileFormat;
import org.siglake.client.records.RecordOptions;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.IndexId;

/** Where an import goes, and how it reads its files. What is null is told from each file. */
public record ImportOptions(
    Endpoint ingest,
    Endpoint query,
    IndexId index,
    @Nullable FileFormat format,
    @Nullable Charset encoding,
    RecordOptions records,
    TimeOptions time) {}

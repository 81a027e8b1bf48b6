package org.siglake.ingest;

import java.time.Duration;
import org.springframework.util.unit.DataSize;

/**
 * The limits of one request.
 *
 * @param maxBodyBytes after decompression
 * @param forceTimeout how long {@code commit=force} waits for the commit
 */
public record IngestSettings(
    DataSize maxBodyBytes,
    DataSize maxDocumentBytes,
    int maxDocumentDepth,
    Duration forceTimeout) {}

package org.siglake.ingest;

import java.time.Duration;
import org.springframework.util.unit.DataSize;

/**
 * The limits of one request, and what senders are told of the server.
 *
 * @param maxBodyBytes after decompression
 * @param forceTimeout how long {@code commit=force} waits for the commit
 * @param elasticsearchVersion what {@code GET /} reports
 */
public record IngestSettings(
    DataSize maxBodyBytes,
    DataSize maxDocumentBytes,
    int maxDocumentDepth,
    Duration forceTimeout,
    String elasticsearchVersion) {}

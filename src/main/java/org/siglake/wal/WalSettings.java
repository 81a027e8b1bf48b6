package org.siglake.wal;

import java.nio.file.Path;
import java.time.Duration;
import org.springframework.util.unit.DataSize;

/** Where the WAL lies, and when a segment is sealed: at whichever limit it reaches first. */
public record WalSettings(Path directory, int maxEvents, DataSize maxBytes, Duration maxAge) {}

package org.siglake.compaction;

import java.time.Duration;
import org.springframework.util.unit.DataSize;

/** When a lane's sealed segments are committed: once they are this large, or one is this old. */
public record DrainSettings(DataSize maxBytes, Duration maxAge) {}

package org.siglake.freshness;

import org.springframework.util.unit.DataSize;

/** Past either of these, queries leave out all of a table's uncommitted rows. Zero is no limit. */
public record BufferLimits(DataSize maxBytes, int maxSegments) {}

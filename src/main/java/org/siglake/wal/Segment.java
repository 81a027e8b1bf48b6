package org.siglake.wal;

/** A sealed segment, or as much of an active one as had been written at some moment. */
public record Segment(Lane lane, SegmentId id, SegmentSummary summary) {}

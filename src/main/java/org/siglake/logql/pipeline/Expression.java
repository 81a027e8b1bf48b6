package org.siglake.logql.pipeline;

/** A whole query: a {@link LogSelection}, or a metric. */
public interface Expression {}

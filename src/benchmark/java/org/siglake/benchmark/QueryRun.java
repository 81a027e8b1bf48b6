package org.siglake.benchmark;

import java.util.Map;

/**
 * All the queries of one system.
 *
 * @param timings by the name of the query
 * @param remark what a reader must know about the conditions, or empty
 */
record QueryRun(Map<String, Timing> timings, Effort effort, String remark) {}

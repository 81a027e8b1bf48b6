/** Metric queries: windows of samples, and the operators over their series. */
@NamedInterface
@NullMarked
package org.siglake.logql.metric;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;

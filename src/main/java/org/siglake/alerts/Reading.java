package org.siglake.alerts;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a rule's answer, or one of its series. */
record Reading(Map<String, String> labels, @Nullable Double value) {}

package org.siglake.compaction;

import java.time.Duration;
import org.springframework.util.unit.DataSize;

/**
 * When small files are merged.
 *
 * @param targetBytes about the largest file that a merge makes
 * @param quietPeriod how long a day must have had no new file before all of its small ones merge
 * @param rebuildsIndexes whether a file is rewritten only because it lacks search accelerators
 */
public record MergeSettings(DataSize targetBytes, Duration quietPeriod, boolean rebuildsIndexes) {}

package org.siglake.sql;

import java.util.Map;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;

/**
 * What metadata tells of the rows that a table has in a range of times.
 *
 * @param paths those of the attributes in each file or batch that reaches into the range
 * @param complete whether no row in the range has another path
 */
public record TableOutline(
    IndexId id, DocMapping mapping, Map<String, PathCounts.Count> paths, boolean complete) {}

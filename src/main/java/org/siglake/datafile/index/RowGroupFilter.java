package org.siglake.datafile.index;

import java.io.IOException;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/** What a row group can tell of its rows, in positions of its own. */
interface RowGroupFilter {
  RowMatches ask(Footer.RowGroup group, RangeReader ranges) throws IOException;
}

package org.siglake.datafile;

import java.io.IOException;

/** What a row group can tell of its rows, in positions of its own. */
interface RowGroupQuestion {
  RowMatches ask(Footer.RowGroup group, FileRanges ranges) throws IOException;
}

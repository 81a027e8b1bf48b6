package org.siglake.freshness;

import java.io.IOException;
import java.util.Collection;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.errors.Failures;
import org.siglake.storage.Pin;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.files.TableFiles;

/** Pins data files for DuckDB, which would believe a damaged footer. */
final class CheckedPins {
  private CheckedPins() {}

  /** As {@link TableFiles#pin}, but it fails by a file's name unless each is whole at its end. */
  static Pin pin(TableFiles storage, Collection<DataFile> files, Runnable checkpoint) {
    Pin pin = fetch(storage, files, checkpoint);
    try {
      for (DataFile file : files) {
        StoredFile.verifyFooter(file, storage.localPath(file));
      }
      return pin;
    } catch (IOException e) {
      pin.close();
      throw Failures.explain(e);
    }
  }

  private static Pin fetch(TableFiles storage, Collection<DataFile> files, Runnable checkpoint) {
    try {
      return storage.pin(files, checkpoint);
    } catch (IllegalStateException e) {
      for (DataFile file : files) {
        if (e.getCause() instanceof Exception cause
            && String.valueOf(e.getMessage()).contains(Warehouse.fileKey(file.location()).name())) {
          throw Failures.explain(new UnreadableFileException(file.location(), cause));
        }
      }
      throw e;
    }
  }
}

package org.siglake.wal.cleanup;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.File;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.wal.WalSettings;

/** The room on the WAL's volume, as the servers that fill it see it. */
@RoleComponent(Roles.INGEST)
final class VolumeMetrics implements MeterBinder {
  private final File volume;
  private final DiskFloor floor;

  VolumeMetrics(WalSettings settings, DiskFloor floor) {
    this.floor = floor;
    this.volume = settings.directory().toFile();
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("siglake.wal.free.bytes", volume::getUsableSpace).register(registry);
    Gauge.builder("siglake.wal.floor.bytes", floor::floorBytes).register(registry);
    Gauge.builder("siglake.wal.capacity.bytes", volume::getTotalSpace).register(registry);
  }
}

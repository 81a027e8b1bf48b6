package org.siglake.retention;

import java.time.Duration;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Looks for delete tasks once a second. Thread-safe. */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class DeleteSchedule implements AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(1);

  private final DeleteRunner runner;
  private final Background background = new Background("delete-tasks");

  DeleteSchedule(DeleteRunner runner) {
    this.runner = runner;
    background.every(CYCLE, runner::runAll);
  }

  @Override
  public void close() {
    runner.stop();
    background.close();
  }
}

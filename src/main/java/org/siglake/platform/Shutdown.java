package org.siglake.platform;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.stereotype.Component;

/** Tells long work that the application is closing, since nobody interrupts it. Thread-safe. */
@Component
public final class Shutdown implements ApplicationListener<ContextClosedEvent> {
  private final CountDownLatch begun = new CountDownLatch(1);

  @Override
  public void onApplicationEvent(ContextClosedEvent closed) {
    begun.countDown();
  }

  public boolean hasBegun() {
    return begun.getCount() == 0;
  }

  /** Whether it begins within some time, for which this waits. */
  public boolean beginsWithin(Duration time) {
    return Uninterruptibles.awaitUninterruptibly(begun, time);
  }
}

package org.siglake.testing;

import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * The seed of all random input: a new one for each run, or that of {@code -Dseed}. Each use prints
 * it among the test's output. jqwik finds this class as a service, so properties take it too.
 */
public final class Seeds implements AroundPropertyHook {
  private static final long DRAWN = new Random().nextInt(Integer.MAX_VALUE);

  public static long seed() {
    long seed = Long.getLong("seed", DRAWN);
    System.out.println("To repeat this input, give -Dseed=" + seed);
    return seed;
  }

  public static Random random() {
    return random(0);
  }

  /** One of several sequences, for a test that needs more than one. */
  public static Random random(long number) {
    // Neighbouring seeds of a Random would begin alike.
    return new Random(new SplittableRandom(seed() + number).nextLong());
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    context.attributes().setSeed(Long.toString(seed()));
    return property.execute();
  }

  @Override
  public PropagationMode propagateTo() {
    return PropagationMode.ALL_DESCENDANTS;
  }
}

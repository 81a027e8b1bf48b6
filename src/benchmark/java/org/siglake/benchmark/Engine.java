package org.siglake.benchmark;

import java.util.function.Supplier;

/** A system that answers queries. */
interface Engine {
  /** Returns once the whole answer has arrived. Decoding it is left for after the clock stops. */
  Supplier<Answer> ask(String text);

  Usage usage();
}

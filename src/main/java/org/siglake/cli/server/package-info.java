/** The commands that run servers: their options, their JVM, their ports and their start. */
@NullMarked
package org.siglake.cli.server;

import org.jspecify.annotations.NullMarked;

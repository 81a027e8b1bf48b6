/** The commands that call a server. */
@NullMarked
package org.siglake.cli.client;

import org.jspecify.annotations.NullMarked;

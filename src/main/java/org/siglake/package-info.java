/** Siglake: one application, with a module in each package below this one. */
@NullMarked
package org.siglake;

import org.jspecify.annotations.NullMarked;

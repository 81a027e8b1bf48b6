/** The stored form of each accelerator: how it is built, and how it is read. */
@NullMarked
package org.siglake.datafile.accelerator;

import org.jspecify.annotations.NullMarked;

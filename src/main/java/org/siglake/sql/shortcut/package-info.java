/** What a query can leave unread, by the accelerators and the order of its files. */
@NullMarked
package org.siglake.sql.shortcut;

import org.jspecify.annotations.NullMarked;

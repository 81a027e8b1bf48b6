/**
 * What a team keeps in the catalog database: its saved searches, and the store that alert rules
 * share.
 */
@ApplicationModule(allowedDependencies = {"http", "security", "storage"})
@NullMarked
package org.siglake.saved;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;

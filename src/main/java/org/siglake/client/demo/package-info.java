/** Makes up the logs and traces of a web shop that has an incident. */
@NullMarked
package org.siglake.client.demo;

import org.jspecify.annotations.NullMarked;

/** Answers the routes by which Grafana, Logs Drilldown and logcli read. */
@NullMarked
package org.siglake.loki.read;

import org.jspecify.annotations.NullMarked;

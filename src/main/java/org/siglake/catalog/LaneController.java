package org.siglake.catalog;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.util.List;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.Access;
import org.springframework.web.bind.annotation.GetMapping;

@ServedOn(Port.QUERY)
@Tag(name = "Indexes")
record LaneController(Lanes lanes, WalBinding binding) {

  @GetMapping("/api/v1/lanes")
  @Operation(summary = "Show, for each index that has been written to, what waits in the WAL")
  List<LaneStatus> listLanes(Access access) throws IOException {
    binding.require();
    return lanes.report(access.tenant(), access::allows);
  }
}

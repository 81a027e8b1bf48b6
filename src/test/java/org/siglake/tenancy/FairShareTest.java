package org.siglake.tenancy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FairShareTest {
  private static final TenantId BUSY = new TenantId("busy");
  private static final TenantId QUIET = new TenantId("quiet");

  @Test
  void eachGreedyTenantTakesHalfOfWhatIsLeft() {
    FairShare shares = new FairShare(8);
    List<Integer> held = new ArrayList<>();
    for (String name : List.of("a", "b", "c", "d", "e")) {
      TenantId tenant = new TenantId(name);
      while (shares.hasRoomFor(tenant)) {
        shares.take(tenant);
      }
      held.add(shares.held(tenant));
    }

    assertThat(held).containsExactly(4, 2, 1, 1, 0);
  }

  @Test
  void theTenantThatHoldsLessGoesFirst() {
    FairShare shares = new FairShare(8);
    assertThat(shares.next(List.of(BUSY, QUIET), Function.identity())).contains(BUSY);

    shares.take(BUSY);

    assertThat(shares.next(List.of(BUSY, QUIET), Function.identity())).contains(QUIET);
  }
}

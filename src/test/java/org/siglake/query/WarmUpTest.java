package org.siglake.query;

import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;
import org.siglake.mapping.IndexId;
import org.siglake.sql.PodLogs;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

@ServerTest
class WarmUpTest {
  @Autowired private TestServer server;

  @Test
  void everyQuestionCanBeAnswered() {
    server.bulkCommitted("events", new PodLogs(Seeds.seed()).documents(300));
    TableState events =
        server.bean(Tables.class).load(TenantId.DEFAULT, IndexId.EVENTS).orElseThrow();

    assertThatNoException().isThrownBy(() -> server.bean(WarmUp.class).ask(events));
  }
}

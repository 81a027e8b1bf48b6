package org.siglake.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Gives each service messages of its own: its subjects, in the layout of its logging library. */
final class ServiceMessages {
  private static final int PER_SERVICE = 12;

  private static final List<String> SUBJECTS =
      List.of(
          ("account address alert archive auction badge balance basket booking bundle campaign carrier"
                  + " channel claim comment contract coupon courier credential dashboard delivery device digest discount"
                  + " document driver export feed forecast gift import inventory invoice journal label lease ledger license"
                  + " listing mandate manifest meter parcel partner payout permit playlist policy profile quota quote rating"
                  + " receipt refund reminder report reservation review route schedule seat shipment slot statement"
                  + " subscription survey tariff thumbnail ticket transfer vehicle voucher wallet warranty webhook")
              .split(" "));

  /** Around a {@code TEXT}, with its {@code LEVEL} in capitals or its {@code lvl} in lower case. */
  private static final List<String> LAYOUTS =
      """
      % LEVEL 1 --- [http-nio-8080-exec-#] c.shop.SERVICE.CLASSService : TEXT
      {"level":"lvl","ts":"%","caller":"SERVICE/FIRST.go:LINE","msg":"TEXT","request_id":"~"}
      time=% level=lvl component=SERVICE msg="TEXT" remote=@
      [%] LEVEL in SERVICE.FIRST.handlers (pid LINE): TEXT
      {"level":"lvl","time":"%","pid":1,"name":"SERVICE","req":{"id":"~","url":"^"},"msg":"TEXT"}
      LEVEL [SERVICE::FIRST] TEXT
      """
          .lines()
          .toList();

  /**
   * A level and a text about a {@code FIRST} and a {@code SECOND} subject, the usual ones first.
   */
  private static final List<String> TEXTS =
      """
      info GET /v2/FIRSTs/# answered 200 in # ms for @
      info POST /v2/FIRSTs/#/SECONDs answered 201 in # ms
      debug loaded FIRST # and # of its SECONDs from the cache
      info stored FIRST ~ for order $ at revision #
      info published FIRST.updated to partition # at offset #
      debug select * from FIRSTs where SECOND_id = # took # ms and gave # rows
      info consumed # FIRST events, and the lag is now # messages
      info synchronised # FIRSTs with the SECOND service in # ms
      debug checking whether user # may read FIRST #
      info the FIRST # moved from pending to active, as its SECOND was approved
      info sent FIRST notification ~ to # recipients
      debug rendering the FIRST page with # SECONDs, # bytes
      info scheduled job FIRST-cleanup removed # expired entries
      info readiness probe answered 200 for @
      warn retrying the call to SECOND-api after a timeout of # ms, attempt #
      warn FIRST # has no SECOND, so the default is used
      warn slow request: PUT /v2/FIRSTs/# took # ms, over the budget
      warn the pool for FIRSTs is nearly empty: # waiting, # in use
      warn client @ is over its rate limit for FIRSTs
      warn field "SECOND" of FIRST # is deprecated, and was ignored
      error cannot fetch FIRST #: read tcp @:#: connection reset by peer
      error saving FIRST ~ failed after # attempts: duplicate key in SECONDs
      error timeout while waiting for a lock on FIRST #, held by ~
      error the SECOND service answered 503 for FIRST #, so its circuit is open
      """
          .lines()
          .toList();

  private static final int USUAL_TEXTS = 14;
  private static final int USUAL_PER_SERVICE = 8;

  private ServiceMessages() {}

  /** The most frequent first. */
  static List<MessageTemplate> of(String service, Random random) {
    String layout = pick(LAYOUTS, random).replace("SERVICE", service.replace('-', '.'));
    Stream<String> usual = some(TEXTS.subList(0, USUAL_TEXTS), USUAL_PER_SERVICE, random);
    Stream<String> faults =
        some(TEXTS.subList(USUAL_TEXTS, TEXTS.size()), PER_SERVICE - USUAL_PER_SERVICE, random);
    return Stream.concat(usual, faults).map(line -> template(layout, line, random)).toList();
  }

  static String subject(int number) {
    return SUBJECTS.get(number % SUBJECTS.size());
  }

  private static MessageTemplate template(String layout, String line, Random random) {
    String[] parts = line.split(" ", 2);
    String first = pick(SUBJECTS, random);
    String text = layout.contains("\"TEXT\"") ? parts[1].replace("\"", "\\\"") : parts[1];
    return new MessageTemplate(
        parts[0],
        200,
        layout
            .replace("TEXT", text)
            .replace("LEVEL", parts[0].toUpperCase(Locale.ROOT))
            .replace("lvl", parts[0])
            .replace("LINE", String.valueOf(20 + random.nextInt(400)))
            .replace("CLASS", first.substring(0, 1).toUpperCase(Locale.ROOT) + first.substring(1))
            .replace("FIRST", first)
            .replace("SECOND", pick(SUBJECTS, random)));
  }

  private static Stream<String> some(List<String> all, int count, Random random) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.stream().limit(count);
  }

  private static String pick(List<String> values, Random random) {
    return values.get(random.nextInt(values.size()));
  }
}

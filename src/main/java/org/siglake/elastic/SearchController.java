package org.siglake.elastic;

import io.swagger.v3.oas.annotations.Hidden;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** Tells whoever searches in Elasticsearch's way where to go instead. */
@Hidden
@ServedOn(Port.INGEST)
@RequestMapping({ElasticPaths.PREFIX, ""})
final class SearchController {
  private static final String SEARCH =
      "/{search:_(?:search|msearch|async_search|count|field_caps|mget|pit|sql|query|eql)}/**";

  @RequestMapping(
      path = {
        SEARCH,
        "/{index:[^_].*|_all}" + SEARCH,
        ElasticPaths.INDEX + ElasticPaths.TYPE + SEARCH
      },
      method = {RequestMethod.GET, RequestMethod.POST})
  void refuse() {
    throw ErrorCode.NOT_IMPLEMENTED.error(
        "Elasticsearch's searches are not supported: send SQL to POST /api/v1/sql on the query"
            + " port.");
  }
}

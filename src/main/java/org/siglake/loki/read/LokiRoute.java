package org.siglake.loki.read;

import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** What the routes that read have in common. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@RequestMapping(method = {RequestMethod.GET, RequestMethod.POST})
@ApiResponse(
    responseCode = "200",
    description = "As Loki answers",
    content = @Content(mediaType = MediaType.APPLICATION_JSON_VALUE))
@ApiResponse(
    responseCode = "default",
    description = "The reason, as plain text",
    content = @Content)
@interface LokiRoute {
  @AliasFor(annotation = RequestMapping.class)
  String[] value();
}

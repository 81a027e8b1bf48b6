package org.siglake.logql.template;

/** A template has failed on one line, which then keeps its text and gets an error. */
public final class TemplateException extends RuntimeException {
  TemplateException(String message) {
    // Every line of a query may cause one.
    super(message, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }
}

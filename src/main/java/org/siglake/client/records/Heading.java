package org.siglake.client.records;

/**
 * What a file calls a column.
 *
 * @param text a header cell, or the path to a JSON value
 * @param position from 1 if the text is empty or an earlier column has it too, and else 0
 */
record Heading(String text, int position) {
  @Override
  public String toString() {
    return position == 0 ? "\"" + text + "\"" : "column " + position;
  }
}

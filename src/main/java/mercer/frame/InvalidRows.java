package mercer.frame;

/** What to do with a row that has a null, NaN or infinite value. */
public enum InvalidRows {
  ERROR,
  SKIP,
  /** Null results when scoring. A fit has no use for such a row, and skips it. */
  KEEP
}

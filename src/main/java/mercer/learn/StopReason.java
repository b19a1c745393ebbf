package mercer.learn;

/** Why learning ended. */
public enum StopReason {
  NOTHING_TO_LEARN("nothing was learned"),
  CONVERGED("converged"),
  MAX_ITER("reached maxIter"),
  NO_PROGRESS("no step improved the evidence beyond round-off");

  private final String description;

  StopReason(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }
}

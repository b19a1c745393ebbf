package mercer.frame;

/** A column that a model can append, in the order in which they appear. */
public enum Output {
  MEAN("predictionCol"),
  VARIANCE("varianceCol"),
  LATENT_VARIANCE("latentVarianceCol");

  private final String param;

  Output(String param) {
    this.param = param;
  }

  /** The param that names the column. */
  public String param() {
    return param;
  }
}

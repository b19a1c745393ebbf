package mercer.frame;

import java.util.List;

/**
 * The columns that both fitting and scoring read. An empty name stands for no column.
 *
 * @param featuresParam the param that named the features, for errors
 * @param log whether the model is of the labels' logarithms
 */
public record Roles(
    String featuresParam,
    List<String> features,
    Labels labels,
    boolean log,
    String weight,
    String priorMean,
    String noise,
    String group,
    InvalidRows invalidRows) {

  /** Inputs alone, none of which may be missing. */
  public static Roles ofInputs(String featuresParam, List<String> features) {
    return new Roles(
        featuresParam, features, Labels.single(""), false, "", "", "", "", InvalidRows.ERROR);
  }

  public Roles with(Labels others) {
    return new Roles(
        featuresParam, features, others, log, weight, priorMean, noise, group, invalidRows);
  }
}

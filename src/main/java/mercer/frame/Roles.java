package mercer.frame;

import java.util.List;

/**
 * The columns that both fitting and scoring read. An empty name stands for no column.
 *
 * @param featuresParam the param that named the features, for errors
 */
public record Roles(
    String featuresParam,
    List<String> features,
    String priorMean,
    String noise,
    String group,
    InvalidRows invalidRows) {}

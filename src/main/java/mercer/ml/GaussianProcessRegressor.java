package mercer.ml;

import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Gaussian process regression: exact, approximate for many rows, or one for each group. With no
 * settings it chooses a kernel, and learns a length for each input and the noise. Inputs and labels
 * need no scaling.
 *
 * <pre>{@code
 * GaussianProcessModel model = new GaussianProcessRegressor().fit(runs);
 * Dataset<Row> scored = model.transform(candidates);
 * }</pre>
 */
public final class GaussianProcessRegressor
    extends KernelEstimator<GaussianProcessRegressor, GaussianProcessModel>
    implements GaussianProcessParams<GaussianProcessRegressor>,
        SolverParams.Setters<GaussianProcessRegressor> {
  private static final long serialVersionUID = 1L;

  public GaussianProcessRegressor() {
    this(Identifiable.randomUID("gpr"));
  }

  public GaussianProcessRegressor(String uid) {
    super(uid);
  }

  public static MLReader<GaussianProcessRegressor> read() {
    return Stages.reader(GaussianProcessRegressor.class, GaussianProcessRegressor::new);
  }

  public static GaussianProcessRegressor load(String path) {
    return read().load(path);
  }

  public GaussianProcessRegressor setMean(String value) {
    return Stages.with(this, mean(), value);
  }

  public GaussianProcessRegressor setNoiseVariance(double value) {
    return Stages.with(this, noiseVariance(), value);
  }

  public GaussianProcessRegressor setLearnNoise(boolean value) {
    return Stages.with(this, learnNoise(), value);
  }

  public GaussianProcessRegressor setNumNeighbors(int value) {
    return Stages.with(this, numNeighbors(), value);
  }

  public GaussianProcessRegressor setNumInducingPoints(int value) {
    return Stages.with(this, numInducingPoints(), value);
  }

  public GaussianProcessRegressor setGroupCol(String value) {
    return Stages.with(this, groupCol(), value);
  }

  public GaussianProcessRegressor setNoiseModel(String value) {
    return Stages.with(this, noiseModel(), value);
  }

  public GaussianProcessRegressor setLabelTransform(String value) {
    return Stages.with(this, labelTransform(), value);
  }

  public GaussianProcessRegressor setOutputKernel(String value) {
    return Stages.with(this, outputKernel(), value);
  }

  /** Also clears {@code labelCols}. A column of vectors gives several outputs. */
  @Override
  public GaussianProcessRegressor setLabelCol(String value) {
    clear(labelCols());
    return Stages.with(this, labelCol(), value);
  }

  /** Also clears {@code labelCol}. */
  public GaussianProcessRegressor setLabelCols(String... value) {
    clear(labelCol());
    return Stages.with(this, labelCols(), value.clone());
  }

  @Override
  GaussianProcessModel train(Dataset<Row> rows) {
    return new GaussianProcessModel(uid(), new Training(this, rows, null).run());
  }
}

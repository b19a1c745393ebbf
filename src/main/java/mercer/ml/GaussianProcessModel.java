package mercer.ml;

import mercer.cluster.Resources;
import mercer.data.Inputs;
import mercer.frame.Output;
import mercer.frame.Predictor;
import mercer.frame.TrainingFrame;
import mercer.linalg.Workers;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A fitted Gaussian process. It appends means and variances to DataFrames and streams, and scores
 * single rows, with no Spark job unless they need a part of the model that lies on the executors.
 * Scoring is safe from any number of threads.
 */
public final class GaussianProcessModel extends KernelModel<GaussianProcessModel>
    implements GaussianProcessParams<GaussianProcessModel>, AutoCloseable {
  private static final long serialVersionUID = 1L;

  private final ProcessState state;

  GaussianProcessModel(String uid, ProcessState state) {
    super(uid, state);
    this.state = state;
  }

  public static MLReader<GaussianProcessModel> read() {
    return Stages.reader(GaussianProcessModel.class, ProcessState::read, GaussianProcessModel::new);
  }

  public static GaussianProcessModel load(String path) {
    return read().load(path);
  }

  public GaussianProcessSummary summary() {
    return state.summary();
  }

  /**
   * For a model with {@code groupCol}, a row for each key: its rows, solver, kernel, noiseVariance,
   * logMarginalLikelihood, jitter, stopReason and iterations, or the error that kept it from being
   * fitted.
   */
  public Dataset<Row> groupSummaries() {
    return grouped().table().summaries(getGroupCol());
  }

  /** The model of one key, as an ordinary model on the driver. */
  public GaussianProcessModel group(Object key) {
    GaussianProcessModel one =
        copyValues(new GaussianProcessModel(uid(), grouped().find(key)), ParamMap.empty());
    one.clear(one.groupCol());
    return one;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    return super.transform(
        state instanceof GroupedState groups
            ? groups.align(dataset.toDF(), getGroupCol())
            : dataset);
  }

  /** The posterior mean at one row of inputs, in the order of {@code summary().inputs()}. */
  public double predict(Vector features) {
    if (!getPriorMeanCol().isEmpty()) {
      throw new IllegalArgumentException(
          "The model has priorMeanCol '"
              + getPriorMeanCol()
              + "'; call predict(features, priorMean)");
    }
    return predict(features, 0);
  }

  /** The posterior mean of a model with a known mean, given its value at this row. */
  public double predict(Vector features, double priorMean) {
    return priorMean + single().predict(row(features), false, Workers.SERIAL).means().get(0, 0);
  }

  /** The variance of a new observation at one row, with the shared noise and the jitter. */
  public double predictVariance(Vector features) {
    Predictor.Predictions scores = single().predict(row(features), true, Workers.SERIAL);
    return scores.latentVariances().get(0, 0) + scores.noise().applyAsDouble(0);
  }

  /** The variance at one row, without noise. */
  public double predictLatentVariance(Vector features) {
    return single().predict(row(features), true, Workers.SERIAL).latentVariances().get(0, 0);
  }

  /**
   * The joint posterior covariance of the function at up to 10,000 rows, in their order and without
   * noise. Its diagonal is their latent variances.
   */
  public DenseMatrix covariance(Dataset<?> rows) {
    Distribution posterior = distribution();
    Inputs queries = posterior.collect(rows.toDF()).inputs();
    Workers workers = Resources.driverWorkers(rows.sparkSession().sparkContext());
    return new DenseMatrix(
        queries.rows(), queries.rows(), posterior.joint(queries, workers).covariance().values());
  }

  /**
   * Frees the factor, cached blocks, broadcasts and any checkpoint, for this model and its copies.
   * They and their DataFrames stay usable: what they need next is read or computed again.
   */
  @Override
  public void close() {
    state.release();
  }

  @Override
  GaussianProcessModel bare() {
    return new GaussianProcessModel(uid(), state);
  }

  @Override
  Predictor predictor(SparkContext context, Output output) {
    boolean withVariance = output != Output.MEAN;
    return state instanceof GroupedState groups
        ? groups.predictor(context, withVariance, getHandleInvalid().equals("error"))
        : single().predictor(context, withVariance);
  }

  TrainingFrame.Layout layout() {
    return new TrainingFrame.Layout(single().inputs(), state.widths());
  }

  Distribution distribution() {
    if (!(single() instanceof FittedState exact)) {
      throw new IllegalArgumentException(
          "A joint covariance and draws need an exact fit, but this model's solver is "
              + summary().solver()
              + "; fit fewer rows, or set solver=exact");
    }
    return new Distribution(
        Stages.roles(this),
        state.inputs(),
        state.widths(),
        exact.fitted().fit().hyperparameters().kernel(),
        exact);
  }

  private SingleState single() {
    if (state instanceof SingleState single) {
      return single;
    }
    throw new IllegalArgumentException(
        "The model has one Gaussian process for each key of '"
            + getGroupCol()
            + "'; choose one with group(key)");
  }

  private GroupedState grouped() {
    if (state instanceof GroupedState groups) {
      return groups;
    }
    throw new IllegalArgumentException("The model was fitted without groupCol");
  }
}

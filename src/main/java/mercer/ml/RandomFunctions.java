package mercer.ml;

import java.util.Map;
import java.util.function.Function;
import mercer.cluster.Resources;
import mercer.cluster.Shared;
import mercer.cluster.TaskCores;
import mercer.data.Observations;
import mercer.exact.Paths;
import mercer.frame.Output;
import mercer.frame.Predictor;
import mercer.frame.Queries;
import mercer.frame.Scorer;
import mercer.linalg.Matrix;
import mercer.linalg.Workers;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded draws of a function from a kernel's prior or from a model's posterior, without noise. They
 * are appended as a vector column, {@code draws}. Instances are immutable.
 *
 * <pre>{@code
 * Dataset<Row> paths = RandomFunctions.posterior(model).withSeed(7).pathwise(candidates, 20);
 * }</pre>
 */
public final class RandomFunctions {
  private static final int MAX_DRAWS = 10_000;

  /** Gives the distribution for the inputs of a DataFrame. */
  private final Function<Dataset<Row>, Distribution> distribution;

  private final long seed;
  private final String outputCol;

  private RandomFunctions(
      Function<Dataset<Row>, Distribution> distribution, long seed, String outputCol) {
    this.distribution = distribution;
    this.seed = seed;
    this.outputCol = outputCol;
  }

  /**
   * The prior of a kernel expression, with a mean of zero. Omitted lengths and variances are 1.
   *
   * @param featuresCols the inputs; {@code features} if none is given
   */
  public static RandomFunctions prior(String kernel, String... featuresCols) {
    KernelMatrix matrix =
        featuresCols.length == 0
            ? KernelMatrix.of(kernel)
            : KernelMatrix.of(kernel).on(featuresCols);
    return new RandomFunctions(matrix::prior, 0, "draws");
  }

  /** The same for a kernel from the factories in {@link Kernels}. */
  public static RandomFunctions prior(Kernel kernel, String... featuresCols) {
    return prior(kernel.toString(), featuresCols);
  }

  /** The posterior of a model, on the columns that the model reads. */
  public static RandomFunctions posterior(GaussianProcessModel model) {
    return new RandomFunctions(rows -> model.distribution(), 0, "draws");
  }

  public RandomFunctions withSeed(long value) {
    return new RandomFunctions(distribution, value, outputCol);
  }

  public RandomFunctions withOutputCol(String name) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("The name of the output column is empty");
    }
    return new RandomFunctions(distribution, seed, name);
  }

  /**
   * Exact draws at up to 10,000 rows, which are brought to the driver. They work for every kernel,
   * and depend on which rows are given and in what order.
   */
  public Dataset<Row> joint(Dataset<?> rows, int draws) {
    checkCount(draws);
    Distribution given = distribution.apply(rows.toDF());
    StructType schema = scorer(given).appendTo(rows.schema());
    Queries queries = given.collect(rows.toDF());
    given.checkJointDraws(queries.inputs().rows(), draws);
    Workers workers = Resources.driverWorkers(rows.sparkSession().sparkContext());
    Matrix values = given.joint(queries.inputs(), workers).draws(seed, draws, workers);
    return rows.sparkSession().createDataFrame(queries.with(values), schema);
  }

  /**
   * Draws of whole functions, evaluated lazily at any number of rows. Draw s is one function: it
   * has the same value at the same inputs in every partition, DataFrame and stream.
   */
  public Dataset<Row> pathwise(Dataset<?> rows, int draws) {
    checkCount(draws);
    Distribution given = distribution.apply(rows.toDF());
    Scorer scorer = scorer(given);
    scorer.appendTo(rows.schema());
    scorer.check(rows.schema(), given.inputs(), given.widths());
    SparkContext context = rows.sparkSession().sparkContext();
    Paths paths = given.paths(seed, draws, Resources.driverWorkers(context));
    Predictor predictor =
        new PathPredictor(new Shared<>(context, () -> paths), draws, TaskCores.of(context));
    return scorer.score(rows.toDF(), given.inputs(), given.widths(), output -> predictor);
  }

  private Scorer scorer(Distribution given) {
    return new Scorer(given.roles(), Map.of(Output.DRAWS, outputCol));
  }

  static void checkCount(int draws) {
    if (draws < 1 || draws > MAX_DRAWS) {
      throw new IllegalArgumentException(
          "The number of draws must be from 1 to "
              + MAX_DRAWS
              + ", but is "
              + draws
              + "; for more, use several seeds");
    }
  }

  private record PathPredictor(Shared<Paths> paths, int draws, TaskCores cores)
      implements Predictor {
    @Override
    public void ship() {
      paths.ship();
    }

    /** Each batch draws the features again, so it is as large as its results allow. */
    @Override
    public int batchRows() {
      return Predictor.batchRows(16_384, draws);
    }

    @Override
    public Predictions predict(Observations batch) {
      return Predictions.ofMeans(paths.get().at(batch.inputs(), cores.workers()));
    }
  }
}

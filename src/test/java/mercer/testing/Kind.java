package mercer.testing;

import java.util.Locale;
import java.util.function.Supplier;
import mercer.ml.BayesianLinearRegressor;
import mercer.ml.GaussianProcessClassifier;
import mercer.ml.GaussianProcessRegressor;
import mercer.ml.KernelRidgeRegressor;
import mercer.ml.NadarayaWatsonRegressor;
import mercer.ml.RbfNetworkRegressor;
import org.apache.spark.SparkConf;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.feature.HashingTF;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** A small fit of each kind that is held or saved in a way of its own. */
public enum Kind {
  EXACT(20, () -> process().setMean("linear").setNoiseCol("noise").setWeightCol("weight")),
  DISTRIBUTED(20, () -> process().setSolver("distributed")),
  SYMBOLIC(
      12,
      () ->
          new GaussianProcessRegressor()
              .setFeaturesCols("x", "category", "text", "date", "items", "graph", "sparse")
              .setKernel(
                  "rbf(on=[x, date]) * categorical(on=category) + ngram(2, on=text) + set(on=items)"
                      + " + weisfeiler_lehman(2) + matern32(on=sparse)")
              .setNoiseVariance(0.01)
              .setMaxIter(0)),
  LOG(20, () -> process().setLabelCol("positive").setLabelTransform("log")),
  VARYING_NOISE(30, () -> process().setNoiseModel("varying")),
  SHARED_OUTPUTS(20, () -> process().setLabelCols("label", "positive").setOutputKernel("shared")),
  SEPARATE_OUTPUTS(20, () -> process().setLabelCols("label", "positive")),
  NEIGHBOURS(40, () -> process().setSolver("neighbors").setNumNeighbors(8)),
  /** Its rows stay on the executors while {@link Kind#limitBroadcasts} is in force. */
  CELLS(150, () -> process().setSolver("neighbors").setNumNeighbors(8)),
  INDUCING(40, () -> process().setSolver("inducing").setNumInducingPoints(8)),
  GROUPS(36, () -> process().setGroupCol("category")),
  RIDGE(20, () -> new KernelRidgeRegressor().setMaxIter(5)),
  BAYESIAN_LINEAR(20, () -> new BayesianLinearRegressor().setBasis("monomials(2)")),
  RBF_NETWORK(
      20, () -> new RbfNetworkRegressor().setNumCenters(6).setNormalize(true).setMaxIter(5)),
  NADARAYA_WATSON(20, () -> new NadarayaWatsonRegressor().setWeightCol("weight").setMaxIter(5)),
  CLASSIFIER(
      20,
      () -> new GaussianProcessClassifier().setLabelCol("class").setKernel("rbf()").setMaxIter(5));

  private static final String MAX_BROADCAST = "spark.mercer.maxBroadcastSize";

  private final int rows;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda that captures nothing.
  private final Supplier<Estimator<?>> estimator;

  Kind(int rows, Supplier<Estimator<?>> estimator) {
    this.rows = rows;
    this.estimator = estimator;
  }

  private static GaussianProcessRegressor process() {
    return new GaussianProcessRegressor().setKernel("matern52()").setMaxIter(5);
  }

  /** Sets or lifts a limit on broadcasts that only {@link #CELLS} exceeds. */
  public static void limitBroadcasts(boolean limited) {
    SparkConf live = Frames.spark().sparkContext().conf();
    if (limited) {
      live.set(MAX_BROADCAST, "4k");
    } else {
      live.remove(MAX_BROADCAST);
    }
  }

  /** Rows with all the columns that any kind reads. */
  public static Dataset<Row> rows(int from, int to) {
    Dataset<Row> rows =
        Frames.spark()
            .range(from, to, 1, 2)
            .selectExpr(
                "id",
                "id * 0.754877666D % 1 as x",
                "id * 0.569840291D % 1 as z",
                "transform(sequence(1, 3), k -> elt(1 + int(pmod(xxhash64(id, k), 4)), 'a', 'b', 'é', '7')) as items")
            .selectExpr("*", "sin(4 * x) + z + 0.3 * x * sin(1e5 * z) as label")
            .selectExpr(
                "*",
                "array(x, z) as features",
                "exp(label) as positive",
                "double(label > 0.9) as class",
                "1 + id % 3 as weight",
                "0.01 * z as noise",
                "array_join(items, '') as text",
                "date_add(date'2020-01-01', int(id % 5)) as date",
                "struct(items as labels, array(array(0, 1), array(int(id % 2), 2)) as edges) as graph")
            .withColumn(
                "category",
                functions
                    .expr("double(id % 3)")
                    .as(
                        "category",
                        NominalAttribute.defaultAttr()
                            .withValues(new String[] {"oak", "ash", "elm"})
                            .toMetadata()));
    return new HashingTF().setInputCol("items").setOutputCol("sparse").transform(rows);
  }

  public Model<?> fit() {
    return estimator.get().fit(rows(0, rows));
  }

  public String folderName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

package mercer.manual;

import java.nio.file.Path;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import mercer.testing.Frames;
import org.apache.spark.ml.clustering.GaussianMixture;
import org.apache.spark.ml.clustering.GaussianMixtureModel;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The variables that a Java block of the manual may use without declaring them. */
@SuppressWarnings("ConstantField")
public abstract class Given {
  protected static final SparkSession spark = Frames.spark();
  protected static final Dataset<Row> runs = simulate(0, 30);
  protected static final Dataset<Row> allRows = simulate(0, 40);
  protected static final Dataset<Row> newRows = simulate(30, 40);
  protected static final Dataset<Row> heldOut = newRows;
  protected static final Dataset<Row> candidates = newRows.drop("label", "stress", "lift", "drag");
  protected static final Dataset<Row> wholeGrid = candidates;
  protected static final Dataset<Row> readings = runs;
  protected static final Dataset<Row> queries = candidates;
  protected static final Dataset<Row> rows =
      runs.selectExpr("features", "double(floor(speed / 7)) as label");

  protected static final GaussianProcessModel model =
      new GaussianProcessRegressor().setFeaturesCols("speed", "load", "blades", "alloy").fit(runs);
  protected static final Dataset<Row> checked = model.transform(heldOut);
  protected static final GaussianMixtureModel gaussianMixtureModel =
      new GaussianMixture().setMaxIter(1).fit(runs);

  protected final GaussianProcessRegressor estimator = new GaussianProcessRegressor();
  protected final GaussianProcessRegressor regressor = estimator;
  protected final ParamMap[] grid = {new ParamMap().put(regressor.kernel(), "rbf()")};
  protected final String path;
  protected final String output;

  protected Given(Path folder) {
    path = folder.resolve("path").toString();
    output = folder.resolve("output").toString();
  }

  public abstract void run() throws Exception;

  private static Dataset<Row> simulate(int from, int to) {
    Dataset<Row> table =
        spark
            .range(from, to, 1, 1)
            .selectExpr(
                "1 + 19 * (id * 0.618D % 1) as speed",
                "id * 0.414D % 1 as load",
                "2 + id % 7 as blades",
                "if(id % 3 = 0, 'steel', 'brass') as alloy",
                "if(id % 2 = 0, 'north-7', 'south-2') as sensor",
                "date_add(date '2024-01-01', int(id)) as day")
            .selectExpr("*", "sin(speed / 4) + load as label")
            .selectExpr(
                "*", "100 * label as stress", "speed * load as lift", "sqrt(speed) as drag");
    Dataset<Row> assembled =
        new VectorAssembler()
            .setInputCols(new String[] {"speed", "load"})
            .setOutputCol("features")
            .transform(table);
    return spark.createDataFrame(assembled.collectAsList(), assembled.schema());
  }
}

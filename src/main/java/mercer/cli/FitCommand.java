package mercer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import mercer.cli.CellReader.Kind;
import mercer.frame.Columns;
import mercer.learn.Learner;
import mercer.ml.ApproximationSummary;
import mercer.ml.GaussianProcessModel;
import mercer.ml.MercerModel;
import mercer.store.Checksums;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fit", sortOptions = false, description = "Fit a model to a table and save it.")
final class FitCommand extends SparkCommand {
  @Option(
      names = "--input",
      required = true,
      paramLabel = "FILE",
      description = "The training rows: CSV with a header, JSON Lines or Parquet.")
  String input = "";

  @Option(
      names = "--label",
      required = true,
      paramLabel = "COLUMN",
      description = "The column to predict. Repeat it for several outputs.")
  List<String> labels = new ArrayList<>();

  @Option(
      names = "--model",
      required = true,
      paramLabel = "DIR",
      description = "Where to save the model.")
  String model = "";

  @Option(
      names = "--features",
      split = ",",
      paramLabel = "COLUMN",
      description = "The inputs. Default: every other column.")
  List<String> features = new ArrayList<>();

  @Option(
      names = "--exclude",
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns that are not inputs.")
  List<String> excluded = new ArrayList<>();

  @Option(
      names = "--categorical",
      split = ",",
      paramLabel = "COLUMN",
      description = "Inputs to read as text, though they look like numbers or dates.")
  List<String> categorical = new ArrayList<>();

  @Mixin InputOptions reading = new InputOptions();

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description =
          "gp (the default), ridge, bayesian-linear, rbf-network, nadaraya-watson or gp-classifier.")
  String method = "gp";

  @Option(
      names = "--set",
      paramLabel = "PARAM=VALUE",
      description = "A param of the estimator, such as kernel='rbf()'.")
  Map<String, String> params = new LinkedHashMap<>();

  @Option(names = "--overwrite", description = "Replace a model that is already there.")
  boolean overwrite;

  private CompletableFuture<Void> libraries = CompletableFuture.completedFuture(null);

  @Override
  void prepare() {

    if (!features.isEmpty() && !excluded.isEmpty()) {
      throw new IllegalArgumentException("Give --features or --exclude, not both");
    }
    for (String name : List.of("labelCol", "labelCols", "featuresCol", "featuresCols")) {
      if (params.containsKey(name)) {
        throw new IllegalArgumentException("Use --label and --features in place of --set " + name);
      }
    }
    if (!estimator().hasParam("labelCols") && labels.size() > 1) {
      throw new IllegalArgumentException("Only --method gp takes several labels");
    }
    // About a second of loading, which another core can do while Spark starts.
    libraries = CompletableFuture.runAsync(Learner::loadLibraries);
  }

  @Override
  Map<String, Object> run(SparkSession spark) throws IOException {
    Destination destination = Destination.forModel(spark, model, overwrite);
    Estimator<?> estimator = estimator();
    TrainingTable training = training(spark, estimator);
    boolean skips = !Columns.param(estimator, "handleInvalid").equals("error");
    Dataset<Row> rows = training.rows(skips);

    Suspects.warnings(rows, training.inputs(), targets(training.table(), estimator))
        .forEach(reading::warn);
    training
        .empty()
        .forEach(name -> reading.warn("column '" + name + "' has no value, and is left out"));
    libraries.join();
    PipelineModel pipeline = new Pipeline().setStages(new PipelineStage[] {estimator}).fit(rows);

    destination.write(
        path -> {
          pipeline.save(path.toString());
          training.conventions().save(path, destination.hadoop());
          Checksums.write(path, destination.hadoop());
        });

    MercerModel fitted = (MercerModel) pipeline.stages()[0];
    Map<String, Object> results = new LinkedHashMap<>(fitted.findings());
    if (skips && results.get("rows") instanceof Number used) {
      long all = rows.count();
      if (used.longValue() < all) {
        reading.warn("%d of %d rows were skipped".formatted(all - used.longValue(), all));
      }
    }
    if (!json) {
      if (fitted instanceof GaussianProcessModel process) {
        results.put("learning", process.summary().stopReason());
        ApproximationSummary approximation = process.summary().approximation();
        if (approximation != null) {
          // The log has had the trials.
          results.remove("approximation");
          results.put("solver", process.summary().solver() + " (" + approximation.size() + ")");
        }
      }
    }
    results.put("columns", training.descriptions(rows.schema()));
    return results;
  }

  private Estimator<?> estimator() {
    Estimator<?> estimator = Method.named(method).estimator().get();
    Settings.apply(params, estimator);
    return estimator;
  }

  /** Tells the estimator its columns. */
  private TrainingTable training(SparkSession spark, Estimator<?> estimator) throws IOException {
    List<String> named =
        Stream.of(labels, features, excluded)
            .flatMap(List::stream)
            .flatMap(name -> Stream.concat(Stream.of(name), Stream.of(name.split(",", -1))))
            .distinct()
            .toList();
    Table table = reading.open(spark, input, named);
    List<String> targets = targets(table, estimator);
    Map<String, Kind> fixed = new LinkedHashMap<>();
    Kind label = estimator.hasParam("probabilityCol") ? Kind.CLASS : Kind.NUMBER;
    targets.forEach(target -> fixed.put(target, label));
    for (String param : List.of("weightCol", "noiseCol", "priorMeanCol", "groupCol")) {
      if (!params.getOrDefault(param, "").isEmpty()) {
        String column = table.column(params.getOrDefault(param, ""), "--set " + param);
        // A key that has a type keeps it.
        boolean key = param.equals("groupCol") && table.holdsText(column);
        fixed.put(column, key ? Kind.TEXT : Kind.NUMBER);
      }
    }
    List<String> inputs = inputs(table, fixed.keySet(), targets);
    for (String name : categorical) {
      String column = table.column(name, "--categorical");
      if (!inputs.contains(column)) {
        throw new IllegalArgumentException("--categorical: '" + column + "' is not an input");
      }
      fixed.put(column, Kind.TEXT);
    }
    TrainingTable training = TrainingTable.of(table, inputs, fixed, reading);
    if (targets.size() == 1) {
      estimator.set("labelCol", targets.get(0));
    } else {
      estimator.set("labelCols", targets.toArray(String[]::new));
    }
    estimator.set("featuresCols", training.inputs().toArray(String[]::new));
    return training;
  }

  private List<String> targets(Table table, Estimator<?> estimator) {
    return labels.stream()
        .flatMap(
            label ->
                Columns.matches(table.header(), Names.of(label)).isEmpty()
                        && estimator.hasParam("labelCols")
                    ? Stream.of(label.split(",", -1))
                    : Stream.of(label))
        .map(label -> table.column(label, "--label"))
        .distinct()
        .toList();
  }

  private List<String> inputs(Table table, Set<String> others, List<String> targets) {
    List<String> left = excluded.stream().map(name -> table.column(name, "--exclude")).toList();
    // A column with no name is a row index, or the trace of a trailing delimiter.
    Stream<String> chosen =
        features.isEmpty()
            ? table.header().stream()
                .filter(name -> !name.isEmpty() && !others.contains(name) && !left.contains(name))
            : features.stream();
    List<String> inputs = chosen.map(name -> table.column(name, "--features")).distinct().toList();
    for (String target : targets) {
      if (inputs.contains(target)) {
        throw new IllegalArgumentException(
            "--features includes the label '" + target + "'; leave it out");
      }
    }
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException(
          "--input has no column besides the label to use as a feature");
    }
    return inputs;
  }
}

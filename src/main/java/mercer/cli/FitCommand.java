package mercer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.frame.Columns;
import mercer.learn.Learner;
import mercer.ml.ApproximationSummary;
import mercer.ml.GaussianProcessModel;
import mercer.ml.MercerModel;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "fit", sortOptions = false, description = "Fit a model to a table and save it.")
final class FitCommand extends SparkCommand {
  @Option(
      names = "--input",
      required = true,
      paramLabel = "FILE",
      description = "The training rows: CSV with a header, or Parquet.")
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
    Dataset<Row> rows = trainingRows(Table.open(spark, input), estimator);
    libraries.join();
    PipelineModel pipeline = new Pipeline().setStages(new PipelineStage[] {estimator}).fit(rows);

    destination.write(path -> pipeline.save(path.toString()));

    MercerModel fitted = (MercerModel) pipeline.stages()[0];
    Map<String, Object> results = new LinkedHashMap<>(fitted.findings());
    if (!json) {
      results.put("inputs", describeInputs(fitted));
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
    return results;
  }

  private static String describeInputs(MercerModel fitted) {
    List<String> names = fitted.inputs();
    List<String> types = fitted.inputTypes();
    return IntStream.range(0, names.size())
        .mapToObj(
            i -> names.get(i) + (types.get(i).equals("number") ? "" : " (" + types.get(i) + ")"))
        .collect(Collectors.joining(", "));
  }

  private Estimator<?> estimator() {
    Estimator<?> estimator = Method.named(method).estimator().get();
    Settings.apply(params, estimator);
    return estimator;
  }

  /** Tells the estimator its columns, and reads those alone. */
  private Dataset<Row> trainingRows(Table table, Estimator<?> estimator) throws IOException {
    List<String> header = table.header();
    List<String> targets =
        labels.stream()
            .flatMap(
                label ->
                    Columns.matches(header, label).isEmpty() && estimator.hasParam("labelCols")
                        ? Stream.of(label.split(",", -1))
                        : Stream.of(label))
            .map(label -> table.column(label, "--label"))
            .distinct()
            .toList();
    List<String> others = new ArrayList<>(targets);
    for (String param : List.of("weightCol", "noiseCol", "priorMeanCol", "groupCol")) {
      if (!params.getOrDefault(param, "").isEmpty()) {
        others.add(Columns.resolve(header, params.getOrDefault(param, ""), "--set " + param));
      }
    }
    List<String> inputs = inputs(header, others, targets);
    if (targets.size() == 1) {
      estimator.set("labelCol", targets.get(0));
    } else {
      estimator.set("labelCols", targets.toArray(String[]::new));
    }
    estimator.set("featuresCols", inputs.toArray(String[]::new));
    List<String> used = Stream.concat(inputs.stream(), others.stream()).distinct().toList();
    List<String> textual = new ArrayList<>(table.textual(inputs));
    if (!params.getOrDefault("groupCol", "").isEmpty()) {
      textual.add(others.get(others.size() - 1));
    }
    return table
        .read(
            used.stream().filter(name -> !textual.contains(name)).toList(),
            textual,
            !Settings.column(estimator, "handleInvalid").equals("error"),
            false)
        .select(used.stream().map(Columns::named).toArray(Column[]::new));
  }

  private List<String> inputs(List<String> header, List<String> others, List<String> targets) {
    List<String> left =
        excluded.stream().map(name -> Columns.resolve(header, name.strip(), "--exclude")).toList();
    // A column with no name is a row index, or the trace of a trailing delimiter.
    Stream<String> chosen =
        features.isEmpty()
            ? header.stream()
                .filter(name -> !name.isEmpty() && !others.contains(name) && !left.contains(name))
            : features.stream().map(String::strip);
    List<String> inputs =
        chosen.map(name -> Columns.resolve(header, name, "--features")).distinct().toList();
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

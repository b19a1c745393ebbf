package mercer.ml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import mercer.data.Forecast;
import mercer.data.InputType;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.data.RowFinder;
import mercer.data.Schema;
import mercer.frame.Columns;
import mercer.frame.Labels;
import mercer.frame.Output;
import mercer.frame.Roles;
import mercer.frame.TrainingFrame;
import mercer.linalg.Matrix;
import mercer.report.Validation;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Finds predictions that are fair to judge a model by: those at rows which had no part in them. */
final class Checking {

  private static final int MAX_ROWS = 10_000;
  private static final double HELD_OUT = 0.2;
  private static final String MEAN = "_mercer_mean";
  private static final String VARIANCE = "_mercer_variance";

  /**
   * The outcome.
   *
   * @param method how the rows were chosen, in words
   */
  record Checked(String method, List<Validation> outputs) {}

  private final KernelModel<?> model;
  private final TrainingFrame.Layout layout;
  private final @Nullable String time;

  /**
   * {@code time} names the input to hold out the latest rows of; by default it is the first date or
   * time.
   */
  Checking(KernelModel<?> original, @Nullable String time) {
    model = original.copy(ParamMap.empty());
    Output.keepOnly(model, Map.of(Output.MEAN, MEAN, Output.VARIANCE, VARIANCE));
    Schema inputs = model.fitted().inputs();
    layout = new TrainingFrame.Layout(inputs, model.fitted().widths());
    this.time =
        time != null
            ? Columns.resolve(inputs.names(), time, "The time input")
            : inputs.where(InputType.TIME::equals).stream()
                .map(inputs.names()::get)
                .findFirst()
                .orElse(null);
  }

  /** Checks on the given rows, or else on those that the model holds, if it holds any. */
  Optional<Checked> on(@Nullable Dataset<Row> given) {
    Optional<Dataset<Row>> held = model.trainingFrame(SparkSession.active());
    if (given == null) {
      return held.map(this::onTraining);
    }
    if (!Columns.exists(given.schema(), model.roles().weight())) {
      model.set("weightCol", "");
    }
    if (!Columns.exists(given.schema(), model.roles().noise()) && model.hasParam("noiseCol")) {
      model.set("noiseCol", "");
    }
    Dataset<Row> rows = new TrainingFrame(given.schema(), model.roles()).complete(given);
    double seen = seenShare(rows);
    if (seen > 0.5
        || (held.isEmpty()
            && rows.count()
                == ((Number) Objects.requireNonNull(model.findings().get("rows"))).longValue())) {
      // An exact fit can leave out none but its own rows.
      boolean own = model instanceof GaussianProcessModel process && process.isExact() && seen < 1;
      return Optional.of(onTraining(own ? held.orElseThrow() : rows));
    }
    String repeats =
        seen < 0.01
            ? ""
            : " About %.0f%% of them repeat training runs, which flatters it."
                .formatted(100 * seen);
    return Optional.of(
        checked(
            "The model was checked on runs that it was not fitted to." + repeats,
            model.transform(sample(rows)),
            null));
  }

  private Checked onTraining(Dataset<Row> rows) {
    if (time == null && model instanceof GaussianProcessModel process) {
      return checked(
          "Each run was left out in turn, and predicted from the others.",
          process.leaveOneOut(sample(rows)),
          null);
    }
    Column key =
        time == null
            ? Columns.hash(rows.schema(), model.roles().features(), 0).cast("double")
            : Columns.value(rows.schema(), time);
    double cut =
        rows.select(key.as("key"))
            .stat()
            .approxQuantile("key", new double[] {1 - HELD_OUT}, 1e-3)[0];
    Dataset<Row> earlier = rows.where(key.leq(cut));
    Dataset<Row> later = rows.where(key.gt(cut));
    if (later.isEmpty()) {
      throw new IllegalArgumentException(
          "The training rows are too few or too alike to hold any out; give other rows to check on");
    }
    // A group may have no earlier row.
    model.set("handleInvalid", "keep");
    KernelModel<?> refitted = model.refit(earlier);
    try {
      return checked(
          time == null
              ? "The model was fitted again without a fifth of the runs, and checked on those."
              : "The model was fitted again without the latest fifth of the runs by "
                  + time
                  + ", and checked on those.",
          refitted.transform(sample(later)),
          time == null
              ? null
              : read(earlier.orderBy(key.desc()).limit(MAX_ROWS), model.roles().labels())
                  .targets());
    } finally {
      if (refitted instanceof GaussianProcessModel process) {
        process.close();
      }
    }
  }

  /**
   * The share of the rows that are among those that the model holds: with their labels, if it holds
   * those too.
   */
  private double seenShare(Dataset<Row> rows) {
    Roles roles = model.roles();
    Observations few =
        new TrainingFrame(rows.schema(), roles)
            .collect(sample(rows), layout, MAX_ROWS, IllegalArgumentException::new)
            .orElseThrow(TrainingFrame::noRows);
    Optional<Observations> labelled = model.fitted().trainingRows();
    Observations wanted = labelled.isPresent() ? few : Observations.queries(few.inputs());
    return labelled
        .or(() -> model.fitted().examples().map(Observations::queries))
        .map(
            known -> {
              long found =
                  IntStream.of(new RowFinder(known).find(wanted)).filter(row -> row >= 0).count();
              // A model that holds a sample of its rows finds about as large a share of them.
              double heldShare =
                  labelled.isPresent()
                      ? known.rows()
                          / ((Number) Objects.requireNonNull(model.findings().get("rows")))
                              .doubleValue()
                      : 1;
              return Math.min(1, found / heldShare / few.rows());
            })
        .orElse(0.0);
  }

  /**
   * {@code earlier} has the labels of the rows before, latest first, if the check is on the latest.
   */
  private Checked checked(String method, Dataset<Row> scored, @Nullable Matrix earlier) {
    List<Row> all = scored.collectAsList();
    int place = scored.schema().fieldIndex(MEAN);
    List<Row> kept = all.stream().filter(row -> !row.isNullAt(place)).toList();
    Dataset<Row> local = scored.sparkSession().createDataFrame(kept, scored.schema());
    Labels labels = model.roles().labels();
    boolean withVariance = model.hasParam(Output.VARIANCE.param());
    Observations truth = read(local, labels);
    Matrix means = read(local, labels.in(MEAN)).targets();
    Matrix variances =
        withVariance
            ? read(local, labels.in(VARIANCE)).targets()
            : new Matrix(means.rows(), means.columns());
    List<Validation> outputs = new ArrayList<>();
    for (int output = 0; output < means.columns(); output++) {
      int k = output;
      Numbers actual = new Numbers(truth.targets().column(k));
      List<Forecast> forecasts =
          IntStream.range(0, means.rows())
              .mapToObj(
                  row ->
                      Forecast.ofMoments(
                          means.get(row, k), variances.get(row, k), model.roles().log()))
              .toList();
      double average = earlier == null ? actual.mean() : new Numbers(earlier.column(k)).mean();
      boolean last =
          earlier != null
              && Math.abs(earlier.get(0, k) - actual.mean()) < Math.abs(average - actual.mean());
      outputs.add(
          new Validation(
              truth.inputs(),
              actual,
              forecasts,
              withVariance,
              last ? "the last value" : "the average",
              earlier != null && last ? earlier.get(0, k) : average));
    }
    return new Checked(
        method
            + (kept.size() == all.size()
                ? ""
                : " It has no prediction for " + (all.size() - kept.size()) + " of them."),
        outputs);
  }

  private Observations read(Dataset<Row> rows, Labels labels) {
    return new TrainingFrame(
            rows.schema(),
            Roles.ofInputs("The model's inputs", model.roles().features()).with(labels))
        .collect(rows, layout, MAX_ROWS, IllegalArgumentException::new)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The model has no prediction for any of the rows to check on"));
  }

  private Dataset<Row> sample(Dataset<Row> rows) {
    return Columns.sample(rows.drop("standardizedResidual"), model.roles().features(), MAX_ROWS, 1);
  }
}

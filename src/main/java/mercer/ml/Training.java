package mercer.ml;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mercer.approx.ApproximateFit;
import mercer.approx.Approximator;
import mercer.approx.Choice;
import mercer.approx.NoiseLearner;
import mercer.cluster.Heap;
import mercer.cluster.Intake;
import mercer.cluster.Progress;
import mercer.cluster.SpreadShards;
import mercer.cluster.Supervisor;
import mercer.data.Observations;
import mercer.exact.ExactSolver;
import mercer.frame.Labels;
import mercer.frame.TrainingFrame;
import mercer.learn.Learner;
import mercer.linalg.Workers;
import mercer.store.Approximated;
import mercer.store.Fitted;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * One fit: exact, approximate or grouped, of one output or several. Every check that is cheap comes
 * before the long work.
 *
 * @param earlier a fit for learning to start from
 */
record Training(
    GaussianProcessParams<?> params, Dataset<Row> data, @Nullable ProcessState earlier) {

  /** Up to this many outputs get a kernel each, unless they are told to share one. */
  private static final int MAX_SEPARATE = 8;

  ProcessState run() {
    try {
      Labels labels = Labels.of(data, Stages.labelColumns(params));
      boolean shared = shares(labels.names().size());
      TrainingFrame frame = new TrainingFrame(data.schema(), Stages.roles(params).with(labels));
      List<ProcessState> parts = parts(frame, labels.names().size(), shared);
      return labels.vector() ? new OutputsState(labels.names(), parts) : parts.get(0);
    } catch (Exception e) {
      // A fault in the rows reads the same whether the driver or a task met it.
      if (e instanceof SparkException && e.getCause() instanceof IllegalArgumentException cause) {
        throw cause;
      }
      throw e;
    }
  }

  static double secondsSince(long startNanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3;
  }

  /** Whether an exact fit would share one kernel among the outputs. */
  private boolean shares(int outputs) {
    if (outputs > 1 && !(params.getNoiseCol().isEmpty() && params.getPriorMeanCol().isEmpty())) {
      throw new IllegalArgumentException(
          "noiseCol and priorMeanCol are in the units of one output; fit each output on its own");
    }
    boolean varying = params.getNoiseModel().equals("varying");
    if (insists(outputs) && varying) {
      throw cannotShare("noiseModel=varying");
    }
    return insists(outputs)
        || (params.getOutputKernel().equals("auto") && outputs > MAX_SEPARATE && !varying);
  }

  private boolean insists(int outputs) {
    return outputs > 1 && params.getOutputKernel().equals("shared");
  }

  private static IllegalArgumentException cannotShare(String cause) {
    return new IllegalArgumentException(
        "outputKernel=shared cannot be used with " + cause + "; set it to auto or separate");
  }

  private List<ProcessState> parts(TrainingFrame frame, int outputs, boolean shared) {
    Recipe.of(params);
    SparkContext context = data.sparkSession().sparkContext();
    Solvers solvers = new Solvers(params, context);
    HeldFactor.makeRoom(Intake.maxBytes());
    boolean grouped = !params.getGroupCol().isEmpty();
    Optional<TrainingFrame.Snapshot> all = grouped ? Optional.empty() : collect(frame, solvers);
    if (all.isPresent()) {
      Observations rows = all.get().rows().shuffled(params.getSeed());
      List<Integer> widths = all.get().widths();
      String solver = solvers.choose(Footprint.of(rows, recipe(0).kernel(), shared ? 1 : outputs));
      return shared
          ? List.of(exact(sharedRecipe(), solvers, solver, rows, widths))
          : each(
              outputs,
              output -> exact(recipe(output), solvers, solver, rows.output(output), widths));
    }
    if (insists(outputs)) {
      throw cannotShare(
          grouped ? "groupCol" : "an approximation, which takes over above maxExactRows");
    }
    Capacity.checkInducingPoints(context, params.getNumInducingPoints());
    TrainingFrame.Layout layout = frame.layout(data);
    Stages.checkKernel(params, layout.inputs());
    return each(
        outputs,
        output ->
            grouped
                ? GroupTraining.run(params, data, frame, layout, output)
                : approximate(frame, layout, output));
  }

  /** A failure frees what the outputs before it hold. */
  static List<ProcessState> each(int outputs, IntFunction<ProcessState> fit) {
    List<ProcessState> parts = new ArrayList<>();
    try {
      IntStream.range(0, outputs).mapToObj(fit).forEachOrdered(parts::add);
      return parts;
    } catch (Throwable e) {
      parts.forEach(ProcessState::release);
      throw e;
    }
  }

  /** The rows, if the fit is to be exact. */
  private Optional<TrainingFrame.Snapshot> collect(TrainingFrame frame, Solvers solvers) {
    if (Choice.Method.named(params.getSolver()).isPresent()) {
      return Optional.empty();
    }
    boolean mustBeExact =
        !params.getSolver().equals("auto") || solvers.maxRows() < params.getMaxExactRows();
    return mustBeExact
        ? Optional.of(solvers.collect(frame, data))
        : frame.collect(data, solvers.maxRows());
  }

  private Recipe recipe(int output) {
    ProcessState start = earlier instanceof OutputsState several ? several.output(output) : earlier;
    return start == null ? Recipe.of(params) : Recipe.of(params).from(start.summary());
  }

  private Recipe sharedRecipe() {
    return earlier instanceof OutputsState several && several.isShared()
        ? Recipe.of(params).from(several.summary())
        : Recipe.of(params);
  }

  private ProcessState exact(
      Recipe recipe, Solvers solvers, String solver, Observations given, List<Integer> widths) {
    long start = System.nanoTime();

    return Supervisor.run(
        solvers.context(),
        supervisor -> {
          Recipe noised = recipe.withNoiseOf(() -> given, supervisor);
          Observations rows = noised.weigh(given, supervisor.workers());
          Learner.Learned learned = noised.learn(rows, supervisor);
          ExactSolver.Solution solution =
              solvers.solve(solver, rows, learned.hyperparameters(), recipe.mean(), supervisor);
          return new FittedState(
              new Fitted(
                  solution.fit(),
                  widths,
                  solver,
                  learned.report(),
                  secondsSince(start),
                  noised.field()),
              new FactorCache(solution.fit(), solution.factor()));
        });
  }

  private ProcessState approximate(TrainingFrame frame, TrainingFrame.Layout layout, int output) {
    Supplier<Observations> sample =
        () ->
            frame
                .sample(data, layout, NoiseLearner.MAX_ROWS, params.getSeed())
                .rows()
                .output(output)
                .shuffled(params.getSeed());
    return Supervisor.run(
        data.sparkSession().sparkContext(),
        supervisor -> {
          long start = System.nanoTime();
          Recipe recipe =
              recipe(output).withNoiseOf(() -> supervisor.onExecutors(sample), supervisor);
          JavaRDD<Observations> batches =
              supervisor
                  .onExecutors(() -> frame.batches(data, layout.unlabelled()))
                  .map(rows -> recipe.weigh(rows.output(output), Workers.SERIAL));
          SpreadShards shards =
              SpreadShards.of(batches, params.getSeed(), supervisor)
                  .orElseThrow(TrainingFrame::noRows);
          Footprint.of(shards.examples(Footprint.SAMPLE_ROWS), recipe.kernel(), 1)
              .scaledTo(Approximator.preparedRows(shards.census(), recipe.request()))
              .check(Heap.here());
          ApproximateFit fit =
              recipe.approximate(shards, layout.inputs(), shards.cellBytes(), supervisor);
          log(fit);
          return new ApproximateState(
              new Approximated(fit, layout.widths(), secondsSince(start), recipe.field()));
        });
  }

  private static void log(ApproximateFit fit) {
    fit.trials().forEach(trial -> Progress.LOG.info("held out: {}", trial));
    Progress.LOG.info(
        String.format(
            Locale.ROOT,
            "approximating %d rows with %s; the latent variance is scaled by %.3g and the noise by %.3g",
            fit.rows(),
            fit.posterior().choice(),
            fit.calibration().latent(),
            fit.calibration().noise()));
  }
}

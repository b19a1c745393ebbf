package mercer.ml;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import mercer.approx.ApproximateFit;
import mercer.approx.Choice;
import mercer.cluster.Progress;
import mercer.cluster.SpreadShards;
import mercer.cluster.Supervisor;
import mercer.data.Observations;
import mercer.exact.ExactSolver;
import mercer.frame.TrainingFrame;
import mercer.learn.Learner;
import mercer.store.Approximated;
import mercer.store.Fitted;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** One fit: exact, approximate or grouped. Every check that is cheap comes before the long work. */
record Training(GaussianProcessParams<?> params, Dataset<Row> data) {
  ProcessState run() {
    try {
      return params.getGroupCol().isEmpty() ? ungrouped() : GroupTraining.run(params, data);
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

  private ProcessState ungrouped() {
    Solvers solvers = new Solvers(params, data.sparkSession().sparkContext());
    if (Choice.Method.named(params.getSolver()).isPresent()) {
      return approximate();
    }
    if (!params.getSolver().equals("auto") || solvers.maxRows() < params.getMaxExactRows()) {
      return exact(solvers, solvers.collect(data));
    }
    return Stages.trainingFrame(params, data.schema())
        .collect(data, solvers.maxRows())
        .map(rows -> exact(solvers, rows))
        .orElseGet(this::approximate);
  }

  private ProcessState exact(Solvers solvers, TrainingFrame.Snapshot snapshot) {
    long start = System.nanoTime();
    Recipe recipe = Recipe.of(params);
    Observations rows = snapshot.rows().shuffled(params.getSeed());
    String solver = solvers.choose(rows.rows());
    return Supervisor.run(
        solvers.context(),
        supervisor -> {
          Learner.Learned learned = recipe.learn(rows, supervisor);
          ExactSolver.Solution solution =
              solvers.solve(solver, rows, learned.hyperparameters(), recipe.mean(), supervisor);
          return new FittedState(
              new Fitted(
                  solution.fit(), snapshot.widths(), solver, learned.report(), secondsSince(start)),
              new FactorCache(solution.fit(), solution.factor()));
        });
  }

  private ProcessState approximate() {
    SparkContext context = data.sparkSession().sparkContext();
    Capacity.checkInducingPoints(context, params.getNumInducingPoints());
    TrainingFrame frame = Stages.trainingFrame(params, data.schema());
    TrainingFrame.Layout layout = frame.layout(data);
    Stages.checkKernel(params, layout.inputs());
    return Supervisor.run(
        context,
        supervisor -> {
          SpreadShards shards =
              SpreadShards.of(
                      supervisor.onExecutors(() -> frame.batches(data, layout.unlabelled())),
                      params.getSeed(),
                      supervisor)
                  .orElseThrow(TrainingFrame::noRows);
          long start = System.nanoTime();
          ApproximateFit fit =
              Recipe.of(params)
                  .approximate(shards, layout.inputs(), shards.cellBytes(), supervisor);
          log(fit);
          return new ApproximateState(new Approximated(fit, layout.widths(), secondsSince(start)));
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

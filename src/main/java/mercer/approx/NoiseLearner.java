package mercer.approx;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.exact.Evidence;
import mercer.exact.ExactSolver;
import mercer.exact.LeftOut;
import mercer.exact.NoiseField;
import mercer.exact.Posterior;
import mercer.kernel.Kernel;
import mercer.kernel.KernelExpression;
import mercer.learn.Backend;
import mercer.learn.Candidates;
import mercer.learn.Hyperparameters;
import mercer.learn.Learner;
import mercer.learn.Neighbourhoods;
import mercer.learn.Noise;
import mercer.linalg.CholeskyFactor;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Learns noise that varies with the inputs. Its logarithm is a second Gaussian process, found by
 * Fisher scoring on the leave-one-out errors of the first. An error e has the variance c + r, with
 * c the latent variance and r the noise. So with ρ = r / (c + r), it tells of log r as would the
 * observation log r + (e² / (c + r) - 1) / ρ with the noise 2 / ρ².
 */
public final class NoiseLearner {

  /** It learns from no more rows than this. */
  public static final int MAX_ROWS = 6000;

  /** Each round learns both processes again, and takes a few steps of scoring. */
  private static final int ROUNDS = 5;

  private static final int STEPS = 3;

  /** A round that moves the logarithms by less than this is the last. */
  private static final double SETTLED = 0.15;

  private static final int BLOCK_ROWS = 750;
  private static final int KERNEL_ROWS = 1500;
  private static final int CENTRES = 250;

  /** These two damp the steps at rows that say little of the noise, and at outliers. */
  private static final double LEAST_SHARE = 0.3;

  private static final double MAX_SURPRISE = 12;

  /** Where calibration starts the least noise of a new row, as a part of the mean noise. */
  private static final double USUAL_FLOOR = 1e-3;

  /**
   * The outcome.
   *
   * @param field its factors have a mean of 1 over the rows
   * @param noiseVariance the shared noise that goes with it
   */
  public record Found(NoiseField field, double noiseVariance) {}

  private final Observations rows;
  private final Learner.Settings settings;
  private final Backend backend;
  private final double[] errors;
  private final double[] latent;
  private double[] factors;
  private @Nullable Kernel noiseKernel;

  /** {@code shuffled} is in random order. */
  public NoiseLearner(Observations shuffled, Learner.Settings settings, Backend backend) {
    rows = shuffled.first(MAX_ROWS);
    this.settings = settings;
    this.backend = backend;
    errors = new double[rows.rows()];
    latent = new double[rows.rows()];
    factors = Vectors.filled(rows.rows(), 1);
  }

  /** Learns, beside a function with this kernel expression or {@code auto}. */
  public Found learn(String kernel) {
    Hyperparameters at =
        new Learner(rows, Evidence::new, settings, backend)
            .learn(Candidates.of(kernel, rows))
            .hyperparameters();
    for (int round = 1; ; round++) {
      backend.report("learning the noise, round " + round);
      double[] before = factors;
      Found found = rescore(at);
      double moved =
          IntStream.range(0, before.length)
              .mapToDouble(row -> Math.abs(Math.log(factors[row] / before[row])))
              .max()
              .orElseThrow();
      if (round == ROUNDS || moved < SETTLED) {
        return found;
      }
      Noise noise = new Noise(OptionalDouble.of(found.noiseVariance()), true);
      at = resume(rows.withNoiseTimes(factors), at.kernel(), settings.resuming(noise));
    }
  }

  private Found rescore(Hyperparameters at) {
    leaveOut(at);
    Found found = step(at.noiseVariance(), true);
    for (int step = 1; step < STEPS; step++) {
      found = step(found.noiseVariance(), false);
    }
    return found;
  }

  /** Within blocks of nearby rows, which hold most of what predicts a row. */
  private void leaveOut(Hyperparameters at) {
    Observations weighed = rows.withNoiseTimes(factors);
    long terms = settings.mean().terms(rows.inputs().schema());
    int count = (int) Math.max(1, rows.rows() / Math.max(BLOCK_ROWS, 3 * terms));
    List<int[]> blocks = Neighbourhoods.of(rows.inputs(), at.kernel(), count, count);
    Workers workers = backend.workers();
    workers.forEach(
        count,
        index -> {
          int[] block = blocks.get(index);
          ExactSolver.Solution solution =
              ExactSolver.local(block.length, workers)
                  .solve(weighed.select(block), at, settings.mean());
          Posterior.Scores scores =
              LeftOut.of(solution.fit(), (CholeskyFactor) solution.factor(), workers).scores();
          for (int k = 0; k < block.length; k++) {
            errors[block[k]] = rows.targets().get(block[k], 0) - scores.means().get(k, 0);
            latent[block[k]] = scores.latentVariances().get(k, 0) + solution.fit().jitter();
          }
        });
  }

  private Found step(double noiseVariance, boolean learnKernel) {
    Observations working = working(noiseVariance);
    Kernel kernel = noiseKernel;
    if (kernel == null || learnKernel) {
      kernel = learnKernel(working.first(KERNEL_ROWS));
      noiseKernel = kernel;
    }
    InducingPosterior smooth;
    try (Pivots pivots = new Pivots(kernel, rows.inputs(), CENTRES, backend.workers())) {
      InducingSums.Design design =
          new InducingSums.Design(
              pivots.first(CENTRES), MeanBasis.of(MeanFunction.CONSTANT, rows.inputs()), 0, 0, 0);
      smooth =
          InducingPosterior.solve(
                  design,
                  design.sum(working, backend.workers()),
                  design.points().size(),
                  backend.workers())
              .posterior();
    }
    Inputs centres = smooth.points().inputs();
    double offset = smooth.coefficients().get(0, 0);
    factors =
        NoiseField.of(kernel, centres, smooth.duals(), offset, NoiseField.Margin.NONE)
            .at(rows.inputs(), backend.workers());
    double mean = Vectors.mean(factors);
    Vectors.scale(1 / mean, factors, 0, factors.length);
    return new Found(
        NoiseField.of(
            kernel,
            centres,
            smooth.duals(),
            offset - Math.log(mean),
            margin(smooth, working, noiseVariance, mean)),
        noiseVariance * mean);
  }

  /** The margin that calibrates the errors when each one's noise is predicted without it. */
  private NoiseField.Margin margin(
      InducingPosterior smooth, Observations working, double noiseVariance, double meanFactor) {
    double[] logs = smooth.leftOut(working, backend.workers()).means().values();
    double[] known = rows.noise(0);
    double[] noise = new double[logs.length];
    Arrays.setAll(noise, row -> noiseVariance * Math.exp(logs[row]) / rows.weights().values()[row]);
    double[] floors =
        Arrays.stream(rows.weights().values())
            .map(weight -> USUAL_FLOOR * meanFactor * noiseVariance / weight)
            .toArray();
    Vectors.addScaled(1, latent, known, 0, known.length);
    int[] telling =
        IntStream.range(0, noise.length)
            .filter(row -> Double.isFinite(errors[row] + noise[row]))
            .toArray();
    Calibration.Errors parts =
        new Calibration.Errors(
            new Numbers(errors).select(telling),
            new Numbers(floors).select(telling),
            new Numbers(noise).select(telling),
            new Numbers(known).select(telling));
    Calibration best = Calibration.likeliest(parts);
    return new NoiseField.Margin(Math.max(1, best.noise()), USUAL_FLOOR * best.latent());
  }

  /** The observations of the factors' logarithms. */
  private Observations working(double noiseVariance) {
    double[] noise = rows.withNoiseTimes(factors).noise(noiseVariance);
    double[] logs = new double[noise.length];
    double[] doubts = new double[noise.length];
    for (int row = 0; row < noise.length; row++) {
      double variance = latent[row] + noise[row];
      boolean telling = variance > 0 && !Double.isNaN(errors[row]);
      double share =
          telling ? noiseVariance * factors[row] / rows.weights().values()[row] / variance : 0;
      double surprise = telling ? Math.min(MAX_SURPRISE, errors[row] * errors[row] / variance) : 1;
      double information = Math.pow(Math.max(share, LEAST_SHARE), 2);
      logs[row] = Math.log(factors[row]) + share * (surprise - 1) / information;
      doubts[row] = 2 / information;
    }
    return new Observations(
        rows.inputs(),
        Matrix.ofColumn(logs),
        new Numbers(doubts),
        new Numbers(Vectors.filled(logs.length, 1)));
  }

  private Kernel learnKernel(Observations working) {
    Noise known = new Noise(OptionalDouble.of(0), false);
    Learner.Settings own =
        new Learner.Settings(
            MeanFunction.CONSTANT,
            known,
            settings.maxIter(),
            100 * settings.tolerance(),
            true,
            true);
    Kernel start =
        noiseKernel != null
            ? noiseKernel
            : Candidates.plain(KernelExpression.AUTO, working.inputs(), "matern52")
                .typicalFor(working.inputs(), 1);
    return resume(working, start, own).kernel();
  }

  private Hyperparameters resume(Observations from, Kernel start, Learner.Settings warm) {
    return new Learner(from, Evidence::new, warm, backend)
        .learn(new Candidates(List.of(start), List.of()))
        .hyperparameters();
  }
}

package mercer.ml;

import java.io.Serializable;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Supplier;
import mercer.approx.ApproximateFit;
import mercer.approx.Approximator;
import mercer.approx.Choice;
import mercer.approx.NoiseLearner;
import mercer.approx.Request;
import mercer.approx.ScaleLearner;
import mercer.approx.Shards;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.exact.NoiseField;
import mercer.learn.Backend;
import mercer.learn.Learner;
import mercer.learn.Noise;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The params of a Gaussian process fit, as a value that tasks can hold.
 *
 * @param noiseVariance none to take it from the data
 * @param warm whether the kernel and the noise are those of an earlier fit
 * @param field how the noise varies, once that is learned
 */
record Recipe(
    String kernel,
    MeanFunction mean,
    @Nullable Double noiseVariance,
    boolean learnNoise,
    int maxIter,
    double tolerance,
    long seed,
    Request request,
    boolean warm,
    boolean varying,
    @Nullable NoiseField field)
    implements Serializable {
  /** Each coefficient costs a solve, and learning needs blocks with several rows for each. */
  private static final int MAX_MEAN_TERMS = 1500;

  static Recipe of(GaussianProcessParams<?> params) {
    boolean varying = params.getNoiseModel().equals("varying");
    if (varying && (params.getMaxIter() == 0 || !params.getLearnNoise())) {
      throw new IllegalArgumentException(
          "noiseModel=varying is learned, so it needs learnNoise=true and a maxIter above 0; give noise that you know in noiseCol");
    }
    // Someone who gives each row's noise and learns no more has given all of it.
    boolean allKnown = !params.getLearnNoise() && !params.getNoiseCol().isEmpty();
    return new Recipe(
        params.getKernel(),
        Stages.choice(MeanFunction.class, params.getMean()),
        params.isSet(params.noiseVariance())
            ? Double.valueOf(params.getNoiseVariance())
            : allKnown ? Double.valueOf(0) : null,
        params.getLearnNoise(),
        params.getMaxIter(),
        params.getTol(),
        params.getSeed(),
        new Request(
            Choice.Method.named(params.getSolver())
                .map(Set::of)
                .orElse(Set.of(Choice.Method.values())),
            params.getNumNeighbors(),
            params.getNumInducingPoints()),
        false,
        varying,
        null);
  }

  /** The same, starting from what a fit found. */
  Recipe from(GaussianProcessSummary earlier) {
    return new Recipe(
        earlier.kernel(),
        mean,
        earlier.noiseVariance(),
        learnNoise,
        maxIter,
        tolerance,
        seed,
        request,
        true,
        varying,
        null);
  }

  /** The same, with any varying noise learned from these shuffled rows. */
  Recipe withNoiseOf(Supplier<Observations> sample, Backend backend) {
    if (!varying) {
      return this;
    }
    Observations rows = sample.get();
    NoiseLearner.Found found =
        new NoiseLearner(rows, settings(rows.rows(), rows.inputs().schema(), 1), backend)
            .learn(kernel);
    return new Recipe(
        kernel,
        mean,
        found.noiseVariance(),
        true,
        maxIter,
        tolerance,
        seed,
        request,
        warm,
        true,
        found.field());
  }

  /** The rows to learn from and to solve, in place of these. */
  Observations weigh(Observations rows, Workers workers) {
    return field == null ? rows : field.weigh(rows, workers);
  }

  /**
   * Learns from all rows, which are shuffled. Several outputs count alike, whatever their units.
   */
  Learner.Learned learn(Observations rows, Backend backend) {
    Observations alike = rows.targets().columns() == 1 ? rows : rows.standardised();
    return ScaleLearner.learn(
        alike,
        kernel,
        settings(rows.rows(), rows.inputs().schema(), alike.targets().columns()),
        seed,
        backend);
  }

  ApproximateFit approximate(Shards shards, Schema inputs, long cellBytes, Backend backend) {
    return new Approximator(
            shards,
            inputs,
            request,
            settings(shards.census().rows(), inputs, 1),
            cellBytes,
            backend)
        .fit(kernel, seed);
  }

  private Learner.Settings settings(long rows, Schema inputs, int outputs) {
    long terms = mean.terms(inputs);
    if (terms > Math.min(rows, MAX_MEAN_TERMS)) {
      throw new IllegalArgumentException(
          "mean=%s has %d coefficients, more than %s; choose a simpler mean"
              .formatted(
                  mean.name().toLowerCase(Locale.ROOT),
                  terms,
                  terms > MAX_MEAN_TERMS
                      ? "the limit of " + MAX_MEAN_TERMS
                      : "the " + rows + " rows can determine"));
    }
    Noise noise =
        new Noise(
            noiseVariance == null ? OptionalDouble.empty() : OptionalDouble.of(noiseVariance),
            learnNoise);
    return new Learner.Settings(mean, noise, maxIter, outputs * tolerance, true, warm);
  }
}

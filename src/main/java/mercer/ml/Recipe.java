package mercer.ml;

import java.io.Serializable;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import mercer.approx.ApproximateFit;
import mercer.approx.Approximator;
import mercer.approx.Choice;
import mercer.approx.Request;
import mercer.approx.ScaleLearner;
import mercer.approx.Shards;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.learn.Backend;
import mercer.learn.Learner;
import mercer.learn.Noise;
import org.jspecify.annotations.Nullable;

/**
 * The params of a Gaussian process fit, as a value that tasks can hold.
 *
 * @param noiseVariance none to take it from the data
 */
record Recipe(
    String kernel,
    MeanFunction mean,
    @Nullable Double noiseVariance,
    boolean learnNoise,
    int maxIter,
    double tolerance,
    long seed,
    Request request)
    implements Serializable {
  /** Each coefficient costs a solve, and learning needs blocks with several rows for each. */
  private static final int MAX_MEAN_TERMS = 1500;

  static Recipe of(GaussianProcessParams<?> params) {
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
            params.getNumInducingPoints()));
  }

  /** Learns from all rows, which are shuffled. */
  Learner.Learned learn(Observations rows, Backend backend) {
    return ScaleLearner.learn(
        rows, kernel, settings(rows.rows(), rows.inputs().schema()), seed, backend);
  }

  ApproximateFit approximate(Shards shards, Schema inputs, long cellBytes, Backend backend) {
    return new Approximator(
            shards, inputs, request, settings(shards.census().rows(), inputs), cellBytes, backend)
        .fit(kernel, seed);
  }

  private Learner.Settings settings(long rows, Schema inputs) {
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
    return new Learner.Settings(mean, noise, maxIter, tolerance, true);
  }
}

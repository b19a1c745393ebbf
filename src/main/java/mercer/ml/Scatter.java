package mercer.ml;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleFunction;
import mercer.approx.ApproximateFit;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.exact.Conditioned;
import mercer.exact.ExactFit;
import mercer.exact.NoiseField;
import mercer.exact.Posterior;
import mercer.exact.Slopes;
import mercer.frame.Output;
import mercer.frame.Predictor;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import mercer.store.Approximated;
import mercer.store.Fitted;
import org.jspecify.annotations.Nullable;

/**
 * What turns a posterior's one latent variance into those of observations of each output.
 *
 * @param scales for each output, the factor on the latent variance
 * @param noises for each output, the shared noise
 * @param jitters for each output, what is added to that
 */
record Scatter(Numbers scales, Numbers noises, Numbers jitters, @Nullable NoiseField field)
    implements Serializable {

  static Scatter of(Fitted fitted) {
    ExactFit fit = fitted.fit();
    Matrix amplitudes = Matrix.ofColumn(fit.amplitudes());
    return new Scatter(
        new Numbers(amplitudes.values()),
        new Numbers(amplitudes.scaled(fit.hyperparameters().noiseVariance()).values()),
        new Numbers(amplitudes.scaled(fit.jitter()).values()),
        fitted.field());
  }

  static Scatter of(Approximated fitted) {
    ApproximateFit fit = fitted.fit();
    DoubleFunction<Numbers> one = value -> new Numbers(new double[] {value});
    return new Scatter(
        one.apply(fit.calibration().latent()),
        one.apply(fit.calibration().noise() * fit.learned().hyperparameters().noiseVariance()),
        one.apply(fit.jitter()),
        fitted.field());
  }

  Predictor.Predictions predict(
      Conditioned process, Observations batch, Need need, Workers workers) {
    Inputs inputs = batch.inputs();
    Posterior.Scores scores =
        need.leftOut()
            ? process.leftOut(weigh(batch, workers), workers)
            : process.score(inputs, need.variance(), workers);
    Predictor.Predictions predictions = Predictor.Predictions.ofMeans(scores.means());
    Matrix factors = new Matrix(0, 0);
    if (need.variance()) {
      factors =
          field == null
              ? Matrix.ofColumn(Vectors.filled(batch.rows(), 1))
              : Matrix.ofColumn(field.at(inputs, workers)).scaled(field.margin().scale());
      double floor = field == null ? 0 : field.margin().floor() * noises.values()[0];
      Matrix noise = each(factors, noises);
      Arrays.setAll(
          noise.values(), i -> noise.values()[i] + floor + jitters.values()[i / batch.rows()]);
      predictions =
          new Predictor.Predictions(
              scores.means(), each(scores.latentVariances(), scales), noise, Map.of());
    }
    if (!need.meanSlopes()) {
      return predictions;
    }
    Slopes slopes = Slopes.of(process, scales.size(), inputs, need.varianceSlopes(), workers);
    if (!need.varianceSlopes()) {
      return predictions.with(Map.of(Output.GRADIENT, slopes.means()));
    }
    Matrix ofVariance = each(slopes.latentVariances(), scales);
    if (field != null) {
      double[] ofLogs = field.logSlopes(inputs, workers).values();
      for (int i = 0; i < ofLogs.length; i++) {
        ofVariance.values()[i] +=
            noises.values()[0] * factors.values()[i % batch.rows()] * ofLogs[i];
      }
    }
    return predictions.with(
        Map.of(Output.GRADIENT, slopes.means(), Output.VARIANCE_GRADIENT, ofVariance));
  }

  /** Rows as the fit saw them. */
  Observations weigh(Observations rows, Workers workers) {
    return field == null ? rows : field.weigh(rows, workers);
  }

  /** Rows that the fit saw, as they were given. */
  Observations unweigh(Observations rows) {
    return field == null ? rows : field.unweigh(rows, Workers.SERIAL);
  }

  /** A copy for each output, times its factor. */
  private static Matrix each(Matrix shared, Numbers factors) {
    return factors.size() == 1
        ? shared.scaled(factors.values()[0])
        : Matrix.beside(Arrays.stream(factors.values()).mapToObj(shared::scaled).toList());
  }
}

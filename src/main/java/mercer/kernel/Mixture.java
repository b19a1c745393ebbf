package mercer.kernel;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mercer.data.Numbers;
import mercer.linalg.Matrix;
import mercer.linalg.Spectrum;
import mercer.linalg.Vectors;

/**
 * The generative kernels of a Gaussian mixture, as bases.
 *
 * @param summed whether the one function is the density p(x); if not, there is one for each
 *     component, √p(i) p(x | i)
 */
record Mixture(List<Component> parts, boolean summed) implements Mapping.Formula {
  /** A weight times a normal density is weight exp(logPeak - |whitening(x - mean)|² / 2). */
  record Component(double weight, Numbers mean, Projection whitening, double logPeak)
      implements Serializable {}

  /** p(x) p(y). */
  static Family density(Arguments call) {
    return read(call, true);
  }

  /** Σ p(x | i) p(y | i) p(i). */
  static Family components(Arguments call) {
    return read(call, false);
  }

  private static Family read(Arguments call, boolean summed) {
    List<Integer> on = call.quantities();
    int size = on.size();
    int count = call.length("weights");
    double[] weights = call.probabilities("weights", count);
    Matrix means = new Matrix(size, count, call.table("means", count, size));
    Matrix covariances =
        new Matrix(size * size, count, call.table("covariances", count, size, size));
    List<Component> parts = new ArrayList<>();
    for (int part = 0; part < count; part++) {
      Spectrum spectrum =
          Projection.spectrum(
              call, "covariances", new Matrix(size, size, covariances.column(part)));
      if (!(spectrum.smallest() > 1e-15 * spectrum.norm())) {
        throw call.mistake(
            "covariances",
            "the covariance of component "
                + part
                + " is not positive definite; drop constant or dependent inputs, or use fewer components");
      }
      double logVolume =
          Arrays.stream(spectrum.values().values()).map(v -> Math.log(2 * Math.PI * v)).sum();
      parts.add(
          new Component(
              weights[part],
              new Numbers(means.column(part)),
              new Projection(spectrum.scaledVectors(-0.5)),
              -logVolume / 2));
    }
    return new Basis(Mapping.of(call, on, summed ? 1 : count, new Mixture(parts, summed)));
  }

  @Override
  public double[][] apply(double[][] x, double width) {
    int rows = x[0].length;
    double[][] values = new double[summed ? 1 : parts.size()][rows];
    for (int index = 0; index < parts.size(); index++) {
      Component part = parts.get(index);
      double[][] centred = new double[x.length][];
      Arrays.setAll(
          centred,
          input -> Arrays.stream(x[input]).map(v -> v - part.mean().values()[input]).toArray());
      double[] densities = Linear.of(part.whitening().apply(centred, 1)).diagonal();
      Arrays.setAll(densities, i -> Math.exp(part.logPeak() - densities[i] / 2));
      Vectors.addScaled(
          summed ? part.weight() : Math.sqrt(part.weight()),
          densities,
          values[summed ? 0 : index],
          0,
          rows);
    }
    return values;
  }
}

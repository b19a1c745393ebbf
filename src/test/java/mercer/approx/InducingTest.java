package mercer.approx;

import static mercer.testing.Closeness.assertClose;
import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.MeanBasis;
import mercer.exact.Posterior;
import mercer.kernel.Kernel;
import mercer.kernel.KernelExpression;
import mercer.linalg.Workers;
import mercer.testing.Samples;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("blas")
class InducingTest {
  private final double[][] x = Samples.uniform(400, 2, 1);
  private final double[] y = Samples.labels(x, Samples::waves, 0.1);
  private final Kernel kernel = KernelExpression.bind("rbf(length=0.2)", Samples.schema(2));

  private static SimpleMatrix gram(double[][] left, double[][] right) {
    SimpleMatrix gram = new SimpleMatrix(left.length, right.length);
    for (int i = 0; i < left.length; i++) {
      for (int j = 0; j < right.length; j++) {
        gram.set(
            i,
            j,
            Math.exp(
                -(Math.pow(left[i][0] - right[j][0], 2) + Math.pow(left[i][1] - right[j][1], 2))
                    / 0.08));
      }
    }
    return gram;
  }

  private InducingPoints choose(int count) {
    try (Pivots pivots = new Pivots(kernel, Samples.inputs(x), count, new Workers(2))) {
      return pivots.first(count);
    }
  }

  private static double[][] rows(InducingPoints points) {
    double[][] columns = points.inputs().arrays(List.of(0, 1));
    return IntStream.range(0, points.size())
        .mapToObj(row -> Metric.point(columns, row))
        .toArray(double[][]::new);
  }

  @Test
  void eachPointHasNearlyTheGreatestConditionalVariance() {
    double[][] z = rows(choose(30));
    for (int k = 1; k < z.length; k++) {
      double[][] before = Arrays.copyOf(z, k);
      SimpleMatrix inverse = gram(before, before).invert();
      ToDoubleFunction<double[]> variance =
          row -> {
            SimpleMatrix cross = gram(before, new double[][] {row});
            return 1 - cross.dot(inverse.mult(cross));
          };
      assertThat(variance.applyAsDouble(z[k]))
          .isGreaterThan(0.69 * Stream.of(x).mapToDouble(variance).max().orElseThrow());
    }
  }

  @Test
  void thePosteriorAndTheBoundAreThoseOfTitsias() {
    double noise = 0.05;
    InducingSums.Design design =
        new InducingSums.Design(choose(40), new MeanBasis(List.of()), noise, 0, 0);
    InducingPosterior.Solution solution =
        InducingPosterior.solve(
            design, design.sum(Samples.observations(x, y), new Workers(2)), 25, Workers.SERIAL);
    double[][] z = rows(solution.posterior().points());
    double[][] queries = Samples.uniform(10, 2, 2);
    SimpleMatrix kzz = gram(z, z);
    SimpleMatrix kzx = gram(z, x);
    SimpleMatrix kzq = gram(z, queries);
    SimpleMatrix labels = new SimpleMatrix(y);
    SimpleMatrix sigma = kzz.plus(kzx.mult(kzx.transpose()).divide(noise)).invert();
    SimpleMatrix q = kzx.transpose().mult(kzz.solve(kzx));
    SimpleMatrix marginal = q.plus(SimpleMatrix.identity(x.length).scale(noise));
    double logDeterminant =
        x.length * Math.log(noise) + Math.log(marginal.divide(noise).determinant());

    Posterior.Scores scores =
        solution.posterior().score(Samples.inputs(queries), true, Workers.SERIAL);
    assertClose(
        scores.means().values(),
        kzq.transpose().mult(sigma).mult(kzx).mult(labels).divide(noise).getDDRM().data,
        1e-8);
    assertRelative(
        scores.latentVariances().values(),
        kzq.transpose().mult(sigma.minus(kzz.invert())).mult(kzq).diag().plus(1).getDDRM().data,
        1e-7);
    assertRelative(
        solution.bound(),
        -(labels.dot(marginal.solve(labels))
                + logDeterminant
                + x.length * Math.log(2 * Math.PI)
                + (x.length - q.trace()) / noise)
            / 2,
        1e-9);
  }
}

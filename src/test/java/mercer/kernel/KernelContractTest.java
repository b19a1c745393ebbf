package mercer.kernel;

import static mercer.testing.Closeness.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.testing.Samples;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every kernel, and every composition of kernels, must satisfy. */
class KernelContractTest {
  static Stream<String> registered() {
    return Families.BY_NAME.keySet().stream().map(name -> name + "()");
  }

  @Provide
  Arbitrary<String> compositions() {
    Arbitrary<String> named =
        Combinators.combine(
                Arbitraries.of(Families.BY_NAME.keySet()),
                Arbitraries.of("()", "(on=[1])", "(on=[x2, 0])"))
            .as(String::concat);
    Arbitrary<String> leaves =
        Arbitraries.oneOf(
            named,
            Arbitraries.of("rbf(length=2)", "periodic(1, fixed(3))", "0.5", "rq([1, 2, 3], 2)"));
    return Arbitraries.recursive(
        () -> leaves,
        inner ->
            Combinators.combine(
                    inner, leaves, Arbitraries.of("%s + %s", "(%s) * %s", "(%2$s + 2) * (%1$s)"))
                .as((left, right, form) -> form.formatted(left, right)),
        1,
        3);
  }

  @ParameterizedTest
  @MethodSource("registered")
  void eachKernelKeepsTheContract(String expression) {
    checkContract(expression, 45);
  }

  @Property(tries = 60, seed = "1")
  void compositionsKeepTheContract(@ForAll("compositions") String expression) {
    checkContract(expression, 12);
  }

  @Test
  void gradientsHoldAcrossStripsOfRows() {
    checkGradient(withRandomValues("matern52() * linear(on=[0])"), Samples.uniform(1100, 3, 1));
  }

  @Test
  void matern52AtDistanceOne() {
    Kernel kernel = KernelExpression.bind("1 * matern52(length=1)", Samples.schema(1));
    assertThat(gram(kernel, Samples.line(0, 1)).get(0, 1)).isCloseTo(0.523994, within(5e-7));
  }

  @Test
  void periodicIsSemidefiniteInTwoDimensions() {
    double[][] corner = {{0, 0}, {1, 0}, {0, 1}};
    for (double period : new double[] {0.7, 1, 1.3, 2}) {
      checkSemidefinite(
          gram(
              KernelExpression.bind("periodic(period=" + period + ")", Samples.schema(2)), corner));
    }
  }

  @Test
  void inputsFarFromZeroLoseNoDigits() {
    Kernel kernel =
        KernelExpression.bind("matern32(length=3333) * periodic(period=7000)", Samples.schema(1));
    assertClose(
        gram(kernel, Samples.grid(20, 1.7e12, 1000)).getDDRM().data,
        gram(kernel, Samples.grid(20, 0, 1000)).getDDRM().data,
        1e-14);
  }

  @ParameterizedTest
  @MethodSource("registered")
  void absurdDistancesGiveNoNaN(String expression) {
    Kernel kernel =
        KernelExpression.bind(
            expression.replaceAll("(rbf|rq|matern..)\\(", "$1(1e-90"), Samples.schema(1));
    assertThat(gram(kernel, Samples.line(0, 1e100)).hasUncountable()).isFalse();
  }

  private static void checkContract(String expression, int rows) {
    Kernel kernel = withRandomValues(expression);
    double[][] x = Samples.uniform(rows, 3, 2);
    x[1] = x[0];
    SimpleMatrix gram = gram(kernel, x);
    assertClose(gram.transpose().getDDRM().data, gram.getDDRM().data, 1e-14);
    assertClose(
        new PreparedInputs(kernel, Samples.inputs(x)).diagonal(),
        gram.diag().getDDRM().data,
        1e-14);
    checkSemidefinite(gram);
    checkGradient(kernel, x);

    Kernel reread = KernelExpression.bind(kernel.expression(), Samples.schema(3));
    assertThat(reread.expression()).isEqualTo(kernel.expression());
    assertThat(gram(reread, x).getDDRM().data).containsExactly(gram.getDDRM().data);
  }

  private static Kernel withRandomValues(String expression) {
    return KernelExpression.bind(expression, Samples.schema(3))
        .withValues(new Random(3).doubles(0.5, 2).iterator());
  }

  private static void checkSemidefinite(SimpleMatrix gram) {
    SimpleMatrix lifted =
        gram.plus(SimpleMatrix.identity(gram.getNumRows()).scale(1e-13 * gram.trace()));
    assertThat(DecompositionFactory_DDRM.chol(true).decompose(lifted.getDDRM()))
        .as("has a Cholesky factor")
        .isTrue();
  }

  private static void checkGradient(Kernel kernel, double[][] x) {
    int rows = x.length;
    SimpleMatrix half =
        new SimpleMatrix(
            rows, rows, true, new Random(4).doubles((long) rows * rows, -1, 1).toArray());
    SimpleMatrix weights = half.plus(half.transpose());
    double[] gradient = new double[kernel.values().length];
    try (Scratch scratch = new Scratch()) {
      Panel panel = scratch.copyOf(new Matrix(rows, rows, weights.getDDRM().data));
      PreparedInputs prepared = new PreparedInputs(kernel, Samples.inputs(x));
      prepared.contractLower(panel, 0, rows / 3, gradient);
      prepared.contractLower(panel, rows / 3, rows, gradient);
    }
    double step = 1e-5;
    double[] differences =
        IntStream.range(0, gradient.length)
            .mapToDouble(
                k ->
                    gram(nudged(kernel, k, step), x)
                            .minus(gram(nudged(kernel, k, -step), x))
                            .elementMult(weights)
                            .elementSum()
                        / (2 * step))
            .toArray();
    assertClose(gradient, differences, 1e-7);
  }

  private static Kernel nudged(Kernel kernel, int index, double logStep) {
    double[] values = kernel.values();
    values[index] *= Math.exp(logStep);
    return kernel.withValues(Arrays.stream(values).iterator());
  }

  private static SimpleMatrix gram(Kernel kernel, double[][] x) {
    PreparedInputs prepared = new PreparedInputs(kernel, Samples.inputs(x));
    try (Scratch scratch = new Scratch()) {
      Panel panel = scratch.panel(x.length, x.length);
      prepared.cross(prepared, PreparedInputs.writingTo(panel));
      return new SimpleMatrix(x.length, x.length, false, panel.toMatrix().values());
    }
  }
}

package mercer.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.Inputs;
import mercer.data.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The largest expressions, and those just past them. */
class ExpressionLimitsTest {
  private static Schema inputs(int count) {
    return Schema.ofNumbers(IntStream.range(0, count).mapToObj(k -> "x" + k).toList());
  }

  private static String joined(String part, String operator, int count) {
    return String.join(operator, Collections.nCopies(count, part));
  }

  private static String nested(String opening, String inner, int depth) {
    return opening.repeat(depth) + inner + ")".repeat(depth);
  }

  static Stream<String> largest() {
    return Stream.of(
        joined("rbf()", "+", 1000),
        joined("rbf()", "*", 1000),
        joined("regression()", "+", 333),
        "rbf()+" + joined("2", "+", 999),
        nested("normalize(", "rbf()", 50),
        nested("rbf()*(1+", "rbf()", 50),
        nested("normalize(", "rbf()*regression()", 49));
  }

  /** A saved model has its kernel as printed, with every variance and length written out. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("largest")
  void theLargestAreEvaluatedAndCanBeReadAsPrinted(String text) {
    Kernel kernel = KernelExpression.bind(text, inputs(2));
    String printed = kernel.expression();
    KernelExpression.checkSyntax(printed);
    assertThat(KernelExpression.bind(printed, inputs(2)).expression()).isEqualTo(printed);
    PreparedInputs row =
        new PreparedInputs(kernel, Inputs.ofRows(inputs(2), List.of(new double[] {1, 2})));
    assertThat(row.cross(row).values()).containsExactly(row.diagonal());
  }

  static Stream<Arguments> tooLarge() {
    return Stream.of(
        Arguments.of(joined("rbf()", "+", 1001), "more than 1000 kernels"),
        Arguments.of(joined("2", "+", 1001), "more than 1000 kernels"),
        Arguments.of(joined("regression()", "+", 334), "more than 1000 kernels"),
        Arguments.of(nested("normalize(", "rbf()", 51), "nest deeper than 50"),
        Arguments.of(nested("normalize(", "rbf()*regression()", 50), "nest deeper than 50"),
        Arguments.of("rbf(" + "[".repeat(100_000), "nest deeper than 10"),
        Arguments.of("rbf(" + "fixed(".repeat(100_000), "nest deeper than 10"),
        Arguments.of("rbf()" + " ".repeat(4_999_996), "more than 5000000 characters"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("tooLarge")
  void largerOnesAreRefusedBriefly(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KernelExpression.checkSyntax(text))
        .withMessageContaining(cause)
        .satisfies(error -> assertThat(error.getMessage()).hasSizeLessThan(250));
  }

  @Test
  void lengthsAreCountedOverTheWholeExpression() {
    String ten = joined("rbf()", "*", 10);
    assertThat(KernelExpression.bind(ten, inputs(10_000)).parameters()).hasSize(100_001);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KernelExpression.bind(ten + "*warp(rbf(1), by=abs())", inputs(10_000)))
        .withMessageContaining("more than 100000 hyperparameters");
  }
}

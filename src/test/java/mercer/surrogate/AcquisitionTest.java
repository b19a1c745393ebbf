package mercer.surrogate;

import static mercer.testing.Closeness.assertRelative;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcquisitionTest {

  /** The values are from Laplace's continued fraction for Mills' ratio, at 60 digits. */
  @ParameterizedTest
  @CsvSource({
    "-3, -7.8696860596",
    "-24, -295.280223235",
    "-26, -345.439546722",
    "-300, -45012.3265368"
  })
  void theLogImprovementKeepsItsDigitsFarOut(double z, double expected) {
    assertRelative(Acquisition.logImprovement(z), expected, 1e-6);
  }
}

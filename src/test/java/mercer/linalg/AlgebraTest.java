package mercer.linalg;

import static mercer.testing.Closeness.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("blas")
class AlgebraTest {
  private static SimpleMatrix random(int rows, int columns) {
    return new SimpleMatrix(
        rows, columns, true, new Random(rows).doubles((long) rows * columns, -1, 1).toArray());
  }

  private static SimpleMatrix positiveDefinite(int order) {
    SimpleMatrix root = random(order, order);
    return root.mult(root.transpose()).plus(SimpleMatrix.identity(order).scale(order));
  }

  private static SimpleMatrix choleskyOf(SimpleMatrix a) {
    var decomposition = DecompositionFactory_DDRM.chol(true);
    assertThat(decomposition.decompose(a.getDDRM().copy())).isTrue();
    return SimpleMatrix.wrap(decomposition.getT((DMatrixRMaj) null));
  }

  private static Matrix matrix(SimpleMatrix a) {
    return new Matrix(a.getNumRows(), a.getNumCols(), a.transpose().getDDRM().data);
  }

  private static SimpleMatrix tile(SimpleMatrix a, Tiling tiling, int row, int column) {
    return a.extractMatrix(
        tiling.start(row), tiling.end(row), tiling.start(column), tiling.end(column));
  }

  private static CholeskyFactor factor(SimpleMatrix a, Tiling tiling, int threads) {
    return TiledCholesky.factor(
        new Given(a, tiling, new double[tiling.rows()]), new Workers(threads), done -> {});
  }

  @Test
  void rootsOfRowsInPartsAreTheFactorOfTheirGramMatrix() {
    SimpleMatrix rows = random(200, 53);
    // The first part has fewer rows than columns, and a column of zeros.
    for (int row = 0; row < 30; row++) {
      rows.set(row, 20, 0);
    }
    GramRoot root =
        GramRoot.empty(53).plus(matrix(rows.rows(0, 30))).plus(matrix(rows.rows(30, 200)));
    assertClose(
        root.lower().values(), matrix(choleskyOf(rows.transpose().mult(rows))).values(), 1e-10);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Given(SimpleMatrix a, Tiling tiling, double[] minPivots) implements TileSource {
    @Override
    public void fill(Tile tile, Panel out) {
      out.load(matrix(tile(a, tiling, tile.row(), tile.column())));
    }
  }

  @Test
  void theBuildRunsThisOnTheBlasThatItSays() {
    assertThat(Blas.INSTANCE.getClass().getSimpleName())
        .isEqualTo(System.getProperty("expectedBlas", "OpenBlas"));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 1", "32, 1", "33, 2", "100, 1", "257, 3", "610, 4"})
  void inPlaceFactorAndInverseMatchEjml(int order, int threads) {
    SimpleMatrix a = positiveDefinite(order);
    Dense dense = new Dense(new Workers(threads));
    try (Scratch scratch = new Scratch()) {
      Panel panel = scratch.copyOf(matrix(a));
      dense.cholesky(panel, new double[order], 0);
      assertClose(panel.toLowerMatrix().values(), matrix(choleskyOf(a)).values(), 1e-13);
      dense.invertFromCholesky(panel);
      assertClose(
          panel.toLowerMatrix().values(),
          scratch.copyOf(matrix(a.invert())).toLowerMatrix().values(),
          1e-12);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 3", "3, 1", "40, 4"})
  void raggedTilesFactorAndSolveLikeEjml(int rightHandSides, int threads) {
    Tiling tiling = Tiling.ofSizes(70, 1, 290, 3, 45);
    SimpleMatrix a = positiveDefinite(tiling.rows());
    SimpleMatrix b = random(tiling.rows(), rightHandSides);
    CholeskyFactor factor = factor(a, tiling, threads);
    SimpleMatrix lower = choleskyOf(a);
    assertClose(
        factor.tiles().get(new Tile(4, 2)).toMatrix().values(),
        matrix(tile(lower, tiling, 4, 2)).values(),
        1e-12);
    assertClose(factor.diagonal(), lower.diag().getDDRM().data, 1e-13);
    try (Scratch scratch = new Scratch()) {
      Panel panel = scratch.copyOf(matrix(b));
      factor.solve(panel);
      assertClose(panel.toMatrix().values(), matrix(lower.solve(b)).values(), 1e-12);
      factor.solveTransposed(panel);
      assertClose(panel.toMatrix().values(), matrix(a.solve(b)).values(), 1e-12);
    }
  }

  @Test
  void aFailedPivotNamesItsRowAndStopsAllThreads() {
    SimpleMatrix a = positiveDefinite(300);
    a.set(171, 171, -1);
    assertThatThrownBy(() -> factor(a, Tiling.even(300, 20), 4))
        .isInstanceOf(NotPositiveDefiniteException.class)
        .hasMessageEndingWith("row 171");
  }

  @ParameterizedTest
  @CsvSource({"4000", "10000", "30000", "100000"})
  void aFactorIsLittleMoreThanOneTriangle(int rows) {
    Tiling tiling = Tiling.forFactor(rows);
    assertThat(tiling.maxSize()).isLessThanOrEqualTo(2000);
    assertThat(tiling.triangleBytes() / (8.0 * rows * rows)).isBetween(0.5, 0.57);
  }
}

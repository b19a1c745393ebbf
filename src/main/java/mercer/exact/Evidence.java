package mercer.exact;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.PreparedInputs;
import mercer.learn.BlockObjective;
import mercer.learn.Evaluation;
import mercer.learn.Hyperparameters;
import mercer.linalg.Dense;
import mercer.linalg.Jitter;
import mercer.linalg.Matrix;
import mercer.linalg.NotPositiveDefiniteException;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * The log marginal likelihood of a block of rows, restricted if the mean is estimated, and its
 * gradient. One square of scratch holds in turn the covariance K, its factor, its inverse, and the
 * weights W for which ∂evidence/∂θ = Σ W(i, j) ∂K(i, j)/∂θ.
 */
public final class Evidence implements BlockObjective {
  private static final long serialVersionUID = 1L;

  /** A kernel entry costs about as much time as this many BLAS operations. */
  private static final double FLOPS_PER_ENTRY = 200;

  private final Observations rows;
  private final Matrix basis;
  private final Matrix targets;
  private final double logBasisScale;
  private final double noiseFloor;

  /**
   * Sets up the block.
   *
   * @param noiseFloor noise added to every row, as a part of the kernel's mean variance; unlike
   *     jitter it keeps the evidence smooth
   */
  public Evidence(Observations rows, MeanFunction mean, double noiseFloor) {
    MeanBasis meanBasis = MeanBasis.of(mean, rows.inputs());
    this.rows = rows;
    this.basis = meanBasis.at(rows.inputs());
    this.targets = Centred.of(rows.targets(), meanBasis).targets();
    this.logBasisScale = meanBasis.logScale();
    this.noiseFloor = noiseFloor;
  }

  @Override
  public Evaluation evaluate(Hyperparameters at, Workers workers) {
    int parameters = at.kernel().parameters().size();
    PreparedInputs prepared = new PreparedInputs(at.kernel(), rows.inputs());
    try (Scratch scratch = new Scratch()) {
      Panel square = scratch.panel(rows.rows(), rows.rows());
      factor(prepared, at.noiseVariance(), square, workers);
      Panel columns = Trend.stack(scratch, basis, targets);
      double value = whiten(square, columns, new Dense(workers));
      replaceFactorByWeights(square, columns, new Dense(workers));
      double[] gradient = new double[parameters + 1];
      gradient[parameters] = at.noiseVariance() * noiseSlope(square);
      contract(prepared, square, gradient, workers);
      return new Evaluation(value, gradient);
    } catch (NotPositiveDefiniteException e) {
      return new Evaluation(Double.NEGATIVE_INFINITY, new double[parameters + 1]);
    }
  }

  @Override
  public double value(Hyperparameters at, Workers workers) {
    try (Scratch scratch = new Scratch()) {
      Panel square = scratch.panel(rows.rows(), rows.rows());
      factor(new PreparedInputs(at.kernel(), rows.inputs()), at.noiseVariance(), square, workers);
      return whiten(square, Trend.stack(scratch, basis, targets), new Dense(workers));
    } catch (NotPositiveDefiniteException e) {
      return Double.NEGATIVE_INFINITY;
    }
  }

  @Override
  public boolean isGaussian() {
    return true;
  }

  /**
   * Replaces the basis and the targets as {@link Trend#estimate} does, and returns the evidence.
   */
  private double whiten(Panel factor, Panel columns, Dense dense) {
    dense.solve(factor, columns);
    Trend trend = Trend.estimate(columns, basis.columns(), factor.diagonal());
    return trend.evidence() - targets.columns() * logBasisScale;
  }

  private void factor(
      PreparedInputs prepared, double noiseVariance, Panel square, Workers workers) {
    workers.splitTriangle(
        rows.rows(), kernelFlops(), (from, to) -> prepared.fillLower(square, from, to));
    double floor = noiseFloor * Vectors.mean(prepared.diagonal());
    square.addToDiagonal(Arrays.stream(rows.noise(noiseVariance)).map(v -> v + floor).toArray(), 0);
    new Dense(workers).cholesky(square, Jitter.minPivots(square.diagonal()), 0);
  }

  /**
   * For q outputs, W = (A A' + q U U' - q K⁻¹) / 2, where A is K⁻¹ times the residuals and U = L'⁻¹
   * Q accounts for the estimated coefficients.
   */
  private void replaceFactorByWeights(Panel square, Panel columns, Dense dense) {
    int outputs = targets.columns();
    dense.solve(square.transpose(), columns);
    Dense.scale(Math.sqrt(outputs), columns.columns(0, basis.columns()));
    dense.invertFromCholesky(square);
    dense.multiplySymmetric(0.5, columns, -0.5 * outputs, square);
  }

  private double noiseSlope(Panel weights) {
    double[] diagonal = weights.diagonal();
    double slope = 0;
    for (int row = 0; row < diagonal.length; row++) {
      slope += diagonal[row] / rows.weights().values()[row];
    }
    return slope;
  }

  private void contract(
      PreparedInputs prepared, Panel weights, double[] gradient, Workers workers) {
    // The floor moves with the kernel's diagonal, so the diagonal's weights carry its derivative.
    double[] floorWeights = new double[rows.rows()];
    Arrays.fill(floorWeights, noiseFloor * Vectors.mean(weights.diagonal()));
    weights.addToDiagonal(floorWeights, 0);
    Map<Integer, double[]> parts = new ConcurrentSkipListMap<>();
    workers.splitTriangle(
        rows.rows(),
        kernelFlops(),
        (from, to) ->
            prepared.contractLower(
                weights,
                from,
                to,
                parts.computeIfAbsent(from, key -> new double[gradient.length])));
    parts.values().forEach(part -> Vectors.addScaled(1, part, gradient, 0, gradient.length));
  }

  private double kernelFlops() {
    return FLOPS_PER_ENTRY * rows.rows() * rows.rows() / 2;
  }
}

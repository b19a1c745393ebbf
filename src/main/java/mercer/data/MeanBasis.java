package mercer.data;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;

/**
 * The monomials of a mean function, in standardised inputs so that the coefficients are well
 * conditioned.
 *
 * @param terms each monomial, as the list of its factors
 */
public record MeanBasis(List<List<Factor>> terms) implements Serializable {
  /** A monomial counts as a mix of earlier ones if they leave less than this of its square. */
  private static final double DEPENDENT = 1e-9;

  /** (input - centre) / scale. */
  public record Factor(int input, double centre, double scale) implements Serializable {
    double at(Inputs batch, int row) {
      return (batch.numbers(input).values()[row] - centre) / scale;
    }
  }

  /**
   * The basis for these training rows, without the monomials that they cannot tell apart from the
   * others, such as a constant input or the square of a two-valued one.
   */
  public static MeanBasis of(MeanFunction function, Inputs training) {
    List<List<Factor>> terms = new ArrayList<>();
    if (function != MeanFunction.ZERO) {
      terms.add(List.of());
    }
    if (function == MeanFunction.ZERO || function == MeanFunction.CONSTANT) {
      return new MeanBasis(terms);
    }
    List<Factor> factors = new ArrayList<>();
    for (int input : training.schema().where(InputType::isQuantity)) {
      Numbers column = training.numbers(input);
      factors.add(new Factor(input, column.mean(), column.scale()));
      terms.add(List.of(factors.get(factors.size() - 1)));
    }
    if (function == MeanFunction.QUADRATIC) {
      for (int first = 0; first < factors.size(); first++) {
        for (int second = first; second < factors.size(); second++) {
          terms.add(List.of(factors.get(first), factors.get(second)));
        }
      }
    }
    return new MeanBasis(terms).independentOn(training);
  }

  public int size() {
    return terms.size();
  }

  /** The basis matrix: a row for each row of the batch, and a column for each monomial. */
  public Matrix at(Inputs batch) {
    int rows = batch.rows();
    Matrix basis = new Matrix(rows, size());
    for (int term = 0; term < size(); term++) {
      for (int row = 0; row < rows; row++) {
        double product = 1;
        for (Factor factor : terms.get(term)) {
          product *= factor.at(batch, row);
        }
        basis.set(row, term, product);
      }
    }
    return basis;
  }

  /**
   * Adds the derivatives by the inputs of the trend with these coefficients, at one row, to that
   * row of {@code out}.
   */
  public void addSlopes(Inputs batch, int row, double[] coefficients, Matrix out) {
    for (int term = 0; term < size(); term++) {
      List<Factor> factors = terms.get(term);
      for (int moved = 0; moved < factors.size(); moved++) {
        double product = coefficients[term];
        for (int k = 0; k < factors.size(); k++) {
          product *= k == moved ? 1 / factors.get(k).scale() : factors.get(k).at(batch, row);
        }
        out.add(row, factors.get(moved).input(), product);
      }
    }
  }

  /** What ordinary least squares on this basis leaves of the targets. */
  public Matrix residuals(Inputs batch, Matrix targets) {
    return residuals(batch, targets, leastSquares(batch, targets));
  }

  /** What the trend with these coefficients leaves of the targets. */
  public Matrix residuals(Inputs batch, Matrix targets, Matrix coefficients) {
    double[] left = targets.values().clone();
    Vectors.addScaled(-1, at(batch).times(coefficients).values(), left, 0, left.length);
    return new Matrix(targets.rows(), targets.columns(), left);
  }

  /** The coefficients of ordinary least squares, with a column for each target. */
  public Matrix leastSquares(Inputs batch, Matrix targets) {
    try (Scratch scratch = new Scratch()) {
      Panel basis = scratch.copyOf(at(batch));
      Panel root = scratch.panel(size(), size());
      Panel coefficients = scratch.panel(size(), targets.columns());
      Dense.orthonormalise(basis, root);
      Dense.project(basis, scratch.copyOf(targets), coefficients);
      Dense.SERIAL.solve(root.transpose(), coefficients);
      return coefficients.toMatrix();
    }
  }

  /** The log determinant of the map to monomials in the data's own units. */
  public double logScale() {
    return terms.stream().flatMap(List::stream).mapToDouble(f -> Math.log(f.scale())).sum();
  }

  /** A Cholesky factorisation of the Gram matrix that passes over the vanishing pivots. */
  private MeanBasis independentOn(Inputs training) {
    Matrix gram;
    try (Scratch scratch = new Scratch()) {
      Panel product = scratch.panel(size(), size());
      Dense.SERIAL.multiplySymmetric(1, scratch.copyOf(at(training)).transpose(), 0, product);
      gram = product.toLowerMatrix();
    }
    List<Integer> kept = new ArrayList<>();
    List<double[]> factorRows = new ArrayList<>();
    for (int term = 0; term < size(); term++) {
      int rank = kept.size();
      double[] row = new double[rank + 1];
      for (int k = 0; k < rank; k++) {
        double[] earlier = factorRows.get(k);
        row[k] = (gram.get(term, kept.get(k)) - Vectors.dot(row, 0, earlier, 0, k)) / earlier[k];
      }
      double remainder = gram.get(term, term) - Vectors.dot(row, 0, row, 0, rank);
      if (remainder > DEPENDENT * gram.get(term, term)) {
        row[rank] = Math.sqrt(remainder);
        kept.add(term);
        factorRows.add(row);
      }
    }
    return new MeanBasis(kept.stream().map(terms::get).toList());
  }
}

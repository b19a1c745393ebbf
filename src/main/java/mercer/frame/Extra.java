package mercer.frame;

import java.io.Serializable;

/**
 * An optional number that follows the inputs in the array of a row.
 *
 * @param offset its place after the inputs; negative if there is no such column
 */
record Extra(int offset) implements Serializable {
  double of(double[] row, int inputs, double otherwise) {
    return offset < 0 ? otherwise : row[inputs + offset];
  }
}

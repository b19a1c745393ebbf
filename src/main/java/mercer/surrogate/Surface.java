package mercer.surrogate;

import java.io.Serializable;
import java.util.List;
import mercer.data.Inputs;
import mercer.linalg.Matrix;
import mercer.linalg.Workers;

/** Functions of the inputs that can be sent to where they are evaluated. */
public interface Surface extends Serializable {

  /** A row for each row of the batch, and a column for each function. */
  Matrix at(Inputs batch, Workers workers);

  /** One of several pieces of work. */
  interface Piece extends Serializable {
    Matrix run(int index, Workers workers);
  }

  /** Runs pieces 0 to {@code count - 1}, here or elsewhere, and returns their results in order. */
  interface Runner {
    List<Matrix> map(int count, Piece piece);
  }
}

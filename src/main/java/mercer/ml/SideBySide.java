package mercer.ml;

import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Observations;
import mercer.frame.Predictor;
import mercer.linalg.Matrix;

/** The predictors of several outputs as one. A single part has them all. */
record SideBySide(List<Predictor> parts, long numbersPerRow) implements Predictor {
  SideBySide(List<Predictor> parts) {
    this(parts, parts.size());
  }

  /** One part's share of rows that have the targets of all outputs, or none. */
  static Observations share(Observations rows, int part, int parts) {
    return parts == 1 || rows.targets().columns() == 0 ? rows : rows.output(part);
  }

  @Override
  public void ship() {
    parts.forEach(Predictor::ship);
  }

  @Override
  public int batchRows() {
    return Predictor.batchRows(parts.get(0).batchRows(), numbersPerRow);
  }

  @Override
  public Predictions predict(Observations batch) {
    return Predictions.join(
        IntStream.range(0, parts.size())
            .mapToObj(part -> parts.get(part).predict(share(batch, part, parts.size())))
            .toList(),
        Matrix::beside);
  }
}

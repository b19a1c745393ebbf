package mercer.frame;

import java.util.List;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.data.Symbol;

/**
 * What a stage reads from one row.
 *
 * @param numbers the numeric inputs, in order
 * @param symbols the other inputs, in order
 * @param extras the numbers that are not inputs, such as the label
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Values(double[] numbers, List<Symbol> symbols, double[] extras) {
  static Inputs inputs(Schema schema, List<Values> rows) {
    return Inputs.ofRows(
        schema,
        rows.stream().map(Values::numbers).toList(),
        rows.stream().map(Values::symbols).toList());
  }

  /** Roughly the memory that the inputs take. */
  long bytes() {
    long bytes = (long) Double.BYTES * numbers.length;
    for (Symbol symbol : symbols) {
      bytes += symbol.bytes();
    }
    return bytes;
  }
}

package mercer.ml;

import java.util.List;
import java.util.Map;
import org.apache.spark.ml.param.Params;

/** What all of Mercer's models tell of themselves. */
public interface MercerModel extends Params {
  /** The names of the inputs, in order. */
  List<String> inputs();

  /** For each input: number, time, category, text, items, graph or sparse. */
  List<String> inputTypes();

  /** What the fit found, by name, beginning with {@code rows}. */
  Map<String, Object> findings();

  /**
   * The columns that {@code transform} appends, in order, each with the names of its entries if it
   * is a vector.
   */
  Map<String, List<String>> outputCols();
}

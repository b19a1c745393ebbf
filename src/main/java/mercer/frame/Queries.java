package mercer.frame;

import java.util.ArrayList;
import java.util.List;
import mercer.cluster.ScalaLists;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.linalg.Matrix;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/**
 * A few rows to score together, on the driver.
 *
 * @param rows with all their columns
 * @param priorMeans each row's known mean on the model's scale, or 0
 */
public record Queries(List<Row> rows, Inputs inputs, Numbers priorMeans, boolean log) {
  /** The rows with a row of draws appended to each. */
  public List<Row> with(Matrix values) {
    List<Row> result = new ArrayList<>();
    for (int index = 0; index < rows.size(); index++) {
      List<Object> fields = ScalaLists.toJava(rows.get(index).toSeq());
      fields.add(Scoring.draws(values, index, priorMeans.values()[index], log));
      result.add(RowFactory.create(fields.toArray()));
    }
    return result;
  }
}

package mercer.kernel;

import java.io.Serializable;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;

/** The columns of a linear model: a call of one of the language's functions, on a schema. */
public final class BasisFunctions implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Mapping mapping;
  private final boolean addsConstant;

  /** With an {@code intercept}, the first function is 1. */
  public BasisFunctions(String text, Schema schema, boolean intercept) {
    mapping = new Binder(text, schema).bindFunction(Parser.parseFunction(text));
    addsConstant = intercept && !(mapping.formula() instanceof Monomials);
  }

  /** Checks all that can be checked without knowing the inputs. */
  public static void checkSyntax(String text) {
    Parser.checkLength(text);
    Parser.parseFunction(text);
  }

  public int size() {
    return mapping.outputs().size() + (addsConstant ? 1 : 0);
  }

  /** Writes a row for each row of the batch, and a column for each function. */
  public void fill(Inputs batch, Panel out) {
    PrimitiveIterator.OfInt next = IntStream.range(0, size()).iterator();
    Consumer<double[]> write = column -> out.write(0, next.nextInt(), column, 0, column.length);
    if (addsConstant) {
      write.accept(Vectors.filled(batch.rows(), 1));
    }
    mapping.each(batch, write);
  }

  /** The same on the heap. */
  public Matrix at(Inputs batch) {
    try (Scratch scratch = new Scratch()) {
      Panel values = scratch.panel(batch.rows(), size());
      fill(batch, values);
      return values.toMatrix();
    }
  }
}

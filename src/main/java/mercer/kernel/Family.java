package mercer.kernel;

import java.io.Serializable;
import java.util.List;

/** A named kernel of the expression language, before it has inputs or values. */
interface Family extends Serializable {
  /**
   * A named argument.
   *
   * @param perInput whether each input has its own value, unless one shared number is written
   */
  record Slot(String name, Parameter.Role role, boolean perInput) implements Serializable {}

  /** The arguments, in the order in which they may be written without names. */
  List<Slot> slots();

  /**
   * Prepares the selected input columns. {@code values} has the slots one after another, a value
   * for each input where a slot is per input; the rows' gradient has the same layout.
   */
  Kernel.Rows prepare(double[][] columns, double[] values);
}

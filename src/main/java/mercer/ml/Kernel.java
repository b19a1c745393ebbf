package mercer.ml;

import java.io.Serializable;

/** An immutable kernel from {@link Kernels}. Its {@link #toString} is its expression. */
public abstract class Kernel implements Serializable {
  private static final long serialVersionUID = 1L;

  Kernel() {}

  /** The sum of this kernel and another. */
  public Kernel plus(Kernel other) {
    return new Composite(this + " + " + other, true);
  }

  /** The product of this kernel and another. */
  public Kernel times(Kernel other) {
    return new Composite(asFactor() + " * " + other.asFactor(), false);
  }

  /** This kernel times a variance, which is the start of learning. */
  public Kernel scaled(double variance) {
    return new Composite(Kernels.number(variance, "variance") + " * " + asFactor(), false);
  }

  /** This kernel times a variance that is not learned. */
  public Kernel fixedScale(double variance) {
    return new Composite(
        "fixed(" + Kernels.number(variance, "variance") + ") * " + asFactor(), false);
  }

  @Override
  public abstract String toString();

  private String asFactor() {
    return this instanceof Composite composite && composite.isSum ? "(" + this + ")" : toString();
  }

  private static final class Composite extends Kernel {
    private static final long serialVersionUID = 1L;

    private final String text;
    private final boolean isSum;

    Composite(String text, boolean isSum) {
      this.text = text;
      this.isSum = isSum;
    }

    @Override
    public String toString() {
      return text;
    }
  }
}

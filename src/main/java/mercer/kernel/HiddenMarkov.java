package mercer.kernel;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Symbol;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/**
 * k = Σ p(x | z) p(y | z) p(z) over the hidden paths z of a Markov model, by the forward algorithm.
 * Each step is rescaled and the scales are kept as a logarithm, so that the normalised kernel is
 * right for sequences of any length.
 *
 * @param transitions column s holds the probabilities of the states after s
 * @param emissions column s holds the probabilities of the symbols in state s
 */
record HiddenMarkov(
    int input,
    Map<String, Integer> symbols,
    Numbers start,
    Matrix transitions,
    Matrix emissions,
    boolean normalised)
    implements Family {
  /** A product of scales is moved to the logarithm when it falls below this. */
  private static final double SMALL = 1e-100;

  static Family read(Arguments call) {
    List<Integer> on = call.inputs(List.of(Set.of(InputType.TEXT, InputType.ITEMS)));
    if (on.size() > 1) {
      throw call.mistake(Signature.ON, "hmm reads one input; choose it with on=");
    }
    Map<String, Integer> symbols = new HashMap<>();
    for (String symbol : call.texts("symbols")) {
      if (symbols.put(symbol, symbols.size()) != null) {
        throw call.mistake("symbols", "the symbol '" + symbol + "' is listed twice");
      }
    }
    int states = call.length("start");
    return new HiddenMarkov(
        on.get(0),
        symbols,
        new Numbers(call.probabilities("start", states)),
        new Matrix(states, states, call.probabilities("transitions", states, states)),
        new Matrix(symbols.size(), states, call.probabilities("emissions", states, symbols.size())),
        call.flag("normalize"));
  }

  @Override
  public Kernel.Rows prepare(Inputs batch, double[] values, List<Kernel> operands) {
    String name = batch.schema().names().get(input);
    List<int[]> sequences =
        batch.symbols(input).values().stream().map(symbol -> encode(symbol, name)).toList();
    int[][] steps = new int[sequences.get(0).length][sequences.size()];
    for (int row = 0; row < sequences.size(); row++) {
      checkLengths(name, steps.length, sequences.get(row).length);
      for (int step = 0; step < steps.length; step++) {
        steps[step][row] = sequences.get(row)[step];
      }
    }
    return new Rows(this, name, steps, sequences.size());
  }

  private int[] encode(Symbol sequence, String name) {
    List<String> items =
        sequence instanceof Symbol.Items array
            ? array.items()
            : ((Symbol.Text) sequence).value().codePoints().mapToObj(Character::toString).toList();
    int[] codes = new int[items.size()];
    for (int step = 0; step < codes.length; step++) {
      Integer code = symbols.get(items.get(step));
      if (code == null) {
        throw new IllegalArgumentException(
            "Input '%s' has the symbol '%s', which is not among the symbols of hmm"
                .formatted(name, items.get(step)));
      }
      codes[step] = code;
    }
    return codes;
  }

  private static void checkLengths(String name, int one, int other) {
    if (one != other) {
      throw new IllegalArgumentException(
          "hmm needs sequences of equal length, but input '%s' has some of %d and some of %d; use ngram"
              .formatted(name, one, other));
    }
  }

  private static final class Rows implements Parameterless {
    private final HiddenMarkov model;
    private final String name;
    private final int[][] steps;
    private final double[] logDiagonal;

    Rows(HiddenMarkov model, String name, int[][] steps, int rows) {
      this.model = model;
      this.name = name;
      this.steps = steps;
      logDiagonal = new double[rows];
      try (Block block = new Block(rows)) {
        logKernel(this, -1, logDiagonal, block.cover(0, rows, 0, 1));
      }
      if (!model.normalised
          && Arrays.stream(logDiagonal)
              .anyMatch(log -> log < 3 * Math.log(SMALL) && Double.isFinite(log))) {
        throw new IllegalArgumentException(
            "hmm(normalize=false) underflows for the sequences of input '"
                + name
                + "'; normalise it");
      }
    }

    @Override
    public double[] diagonal() {
      return Arrays.stream(logDiagonal).map(log -> value(log, log, log)).toArray();
    }

    @Override
    public void fill(Kernel.Rows right, Block out) {
      Rows other = (Rows) right;
      checkLengths(name, steps.length, other.steps.length);
      for (int j = 0; j < out.width(); j++) {
        double[] column = out.column(j);
        logKernel(other, out.first() + j, column, out);
        for (int i = out.from(); i < out.to(); i++) {
          column[i] = value(column[i], logDiagonal[i], other.logDiagonal[out.first() + j]);
        }
      }
    }

    /** A sequence that the model cannot emit has a kernel of 0 with all others and itself. */
    private double value(double log, double left, double right) {
      double exponent = model.normalised ? log - (left + right) / 2 : log;
      return exponent > (model.normalised ? -Vectors.MAX_EXPONENT : 3 * Math.log(SMALL))
          ? Math.exp(exponent)
          : 0;
    }

    /** Writes log k of each row with {@code row} of {@code other}, or with itself if that is -1. */
    private void logKernel(Rows other, int row, double[] log, Block block) {
      int from = block.from();
      int to = block.to();
      int states = model.start.size();
      double[] scale = block.vector(0);
      double[] total = block.vector(1);
      double[][] prior = new double[states][];
      double[][] joint = new double[states][];
      Block spare = block.spare();
      for (int state = 0; state < states; state++) {
        prior[state] = spare.vector(2 * state);
        joint[state] = spare.vector(2 * state + 1);
        Arrays.fill(prior[state], from, to, model.start.values()[state]);
      }
      block.cleared(log);
      Arrays.fill(scale, from, to, 1);
      for (int step = 0; step < steps.length; step++) {
        block.cleared(total);
        for (int state = 0; state < states; state++) {
          emit(state, steps[step], row < 0 ? -1 : other.steps[step][row], joint[state], block);
          Vectors.multiply(prior[state], joint[state], from, to);
          Vectors.addScaled(1, joint[state], total, from, to);
        }
        rescale(total, scale, log, from, to);
        for (int next = 0; next < states; next++) {
          block.cleared(prior[next]);
          for (int state = 0; state < states; state++) {
            Vectors.addScaled(
                model.transitions.get(next, state), joint[state], prior[next], from, to);
          }
          Vectors.multiply(total, prior[next], from, to);
        }
      }
      for (int i = from; i < to; i++) {
        log[i] += Math.log(scale[i]);
      }
    }

    /**
     * The probability that a state emits both symbols; an {@code other} of -1 is each row's own.
     */
    private void emit(int state, int[] own, int other, double[] out, Block block) {
      double[] table = model.emissions.values();
      int first = state * model.emissions.rows();
      for (int i = block.from(); i < block.to(); i++) {
        out[i] = table[first + own[i]] * table[first + (other < 0 ? own[i] : other)];
      }
    }

    /** Takes a step's totals into the scales, and replaces them by their inverses. */
    private static void rescale(double[] total, double[] scale, double[] log, int from, int to) {
      for (int i = from; i < to; i++) {
        scale[i] *= total[i];
        total[i] = total[i] < Double.MIN_NORMAL ? 0 : 1 / total[i];
        if (scale[i] < SMALL) {
          log[i] += Math.log(scale[i]);
          scale[i] = 1;
        }
      }
    }
  }
}

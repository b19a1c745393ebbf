package mercer.approx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.exact.Posterior;
import mercer.learn.Backend;
import mercer.linalg.Vectors;

/** Scores choices on the held-out rows, and keeps the record. */
final class Judge {
  /** A doubling in size must gain this many nats for each held-out row. */
  static final double WORTHWHILE = 0.004;

  private final HeldOut heldOut;
  private final double noiseVariance;
  private final boolean noiseIsGiven;
  private final Backend backend;
  private final List<Trial> trials = new ArrayList<>();

  Judge(HeldOut heldOut, double noiseVariance, boolean noiseIsGiven, Backend backend) {
    this.heldOut = heldOut;
    this.noiseVariance = noiseVariance;
    this.noiseIsGiven = noiseIsGiven;
    this.backend = backend;
  }

  HeldOut heldOut() {
    return heldOut;
  }

  List<Trial> trials() {
    return List.copyOf(trials);
  }

  void announce(Choice choice) {
    backend.report("trying " + choice + " on held-out rows");
  }

  /**
   * Whether the means of {@code scores} would lose nothing worthwhile if {@code reference} were
   * right, both at random rows and in holes.
   */
  boolean agree(Posterior.Scores scores, Posterior.Scores reference, double jitter) {
    double[] noise = heldOut.rows().noise(noiseVariance);
    IntToDoubleFunction loss =
        row ->
            Math.pow(scores.means().get(row, 0) - reference.means().get(row, 0), 2)
                / (reference.latentVariances().get(row, 0) + noise[row] + jitter)
                / 2;
    return Stream.of(
            IntStream.range(0, heldOut.randomRows()),
            IntStream.range(heldOut.randomRows(), noise.length))
        .allMatch(rows -> rows.mapToDouble(loss).average().orElse(0) < WORTHWHILE / 4);
  }

  /** Judges a choice that was fitted on this many rows by its scores at the held-out ones. */
  Trial judge(Choice choice, long fitted, double jitter, Posterior.Scores scores) {
    Observations rows = heldOut.rows();
    double scalable = noiseIsGiven ? 0 : noiseVariance;
    double[] errors = rows.targets().column(0);
    Vectors.addScaled(-1, scores.means().values(), errors, 0, errors.length);
    Calibration.Errors parts =
        new Calibration.Errors(
            new Numbers(errors),
            new Numbers(scores.latentVariances().values()),
            new Numbers(
                Arrays.stream(rows.weights().values()).map(weight -> scalable / weight).toArray()),
            new Numbers(
                Arrays.stream(rows.noise(noiseVariance - scalable))
                    .map(known -> known + jitter)
                    .toArray()));
    Calibration calibration = Calibration.of(parts);
    Trial trial =
        new Trial(
            choice,
            fitted,
            calibration,
            Trial.Score.of(parts, calibration, 0, heldOut.randomRows()),
            Trial.Score.of(parts, calibration, heldOut.randomRows(), errors.length));
    trials.add(trial);
    return trial;
  }
}

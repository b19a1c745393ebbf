package mercer.approx;

import java.io.Serializable;
import java.util.List;
import mercer.data.Schema;
import mercer.learn.Learner;

/**
 * All that defines an approximate fit.
 *
 * @param evidence an estimate of the log likelihood for neighbours, and a lower bound for inducing
 *     points
 * @param trials what was tried on held-out rows, in order
 */
public record ApproximateFit(
    long rows,
    Schema inputs,
    Learner.Learned learned,
    double jitter,
    double evidence,
    Approximation posterior,
    Calibration calibration,
    List<Trial> trials)
    implements Serializable {}

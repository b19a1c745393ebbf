package mercer.learn;

import java.util.OptionalDouble;

/**
 * What the user said of the shared noise.
 *
 * @param variance its value, or its start if it is learned; empty to take it from the data
 */
public record Noise(OptionalDouble variance, boolean learned) {}

package mercer.learn;

import mercer.kernel.Parameter.Role;

/**
 * A free logarithm of a {@link SearchSpace}.
 *
 * @param index its place in the gradient of an objective
 * @param centre that of its prior
 * @param unit the change of the logarithm for a step of 1 along the axis
 */
record Axis(
    int index, Role role, double start, double centre, double typical, double width, double unit) {
  boolean isLength() {
    return role == Role.LENGTH || role == Role.RATE;
  }
}

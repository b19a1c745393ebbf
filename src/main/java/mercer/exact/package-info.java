/** The exact Gaussian process: evidence, its gradient, and the posterior. */
package mercer.exact;

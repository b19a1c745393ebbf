/** Gaussian processes on more rows than a factor allows: nearest neighbours and inducing points. */
package mercer.approx;

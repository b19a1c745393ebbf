/** Dense algebra: tiles, the BLAS seam, the tiled Cholesky factor and vectorised array loops. */
package mercer.linalg;

/** Kernels, their algebra and the expression language. Nothing here knows of inference. */
package mercer.kernel;

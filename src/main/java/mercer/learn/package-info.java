/** The search for hyperparameters, over any objective that adds up across blocks of rows. */
package mercer.learn;

/** Builds the Dirac operator of a quark, of whichever family it is. */
package chainmail.executor.fermions;

/** Minimax rational approximations of powers, and the spectrum that they must cover. */
package chainmail.executor.rational;

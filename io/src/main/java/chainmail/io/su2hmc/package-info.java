/** Turns su2hmc's input into a study file. */
package chainmail.io.su2hmc;

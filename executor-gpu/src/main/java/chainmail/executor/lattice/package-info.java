/** Batches of chains on one lattice: their fields, launches, sums and random numbers. */
package chainmail.executor.lattice;

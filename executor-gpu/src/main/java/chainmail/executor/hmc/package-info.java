/** The Markov steps: Hybrid Monte Carlo with its monomials and integrators, and the starts. */
package chainmail.executor.hmc;

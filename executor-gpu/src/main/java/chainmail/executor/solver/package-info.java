/** Solves linear systems for all chains of a batch at once, knowing no physics. */
package chainmail.executor.solver;

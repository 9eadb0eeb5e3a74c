/** The Java API: batches of Markov chains that advance and are measured on one device. */
package chainmail.executor;

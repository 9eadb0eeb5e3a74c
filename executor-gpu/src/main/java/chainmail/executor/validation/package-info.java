/** Computes the numbers of reference cases, to compare them with other codes. */
package chainmail.executor.validation;

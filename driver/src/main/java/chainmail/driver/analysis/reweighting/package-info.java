/** Combines ensembles at several values of beta by the multi-histogram method. */
package chainmail.driver.analysis.reweighting;

/** Expands a study file into ensembles, and holds them against those of earlier runs. */
package chainmail.io.ensemble;

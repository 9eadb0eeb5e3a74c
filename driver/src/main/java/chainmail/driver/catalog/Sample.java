package chainmail.driver.catalog;

import java.io.Serializable;

/**
 * A field, as the analysis counts it.
 *
 * @param study the index of a study in its catalog
 * @param chain negative for a chain of imported fields
 */
public record Sample(int study, String ensemble, int chain, long trajectory)
    implements Serializable {}

package chainmail.executor.wilson;

import chainmail.io.study.Fermion;
import chainmail.io.study.Theory;
import chainmail.io.study.TimeBoundary;

/**
 * Which matrix stands for a Wilson-type fermion. It decides the kernels, and so who may share a
 * batch.
 */
public enum Form {
  /** Dhat on even sites, with g5 Dhat Hermitian. */
  HERMITIAN,
  /** Dhat on even sites, with a chemical potential or chirally rotated ends. */
  GENERAL,
  /** D on all sites. With a diquark source, Dhat†Dhat + j^2/4 would be another theory. */
  ALL_SITES;

  public static Form of(Theory theory, Fermion fermion) {
    if (fermion.diquarkSource() != 0) {
      return ALL_SITES;
    }
    return fermion.mu() != 0 || theory.boundary().time() == TimeBoundary.CHIRAL_SF
        ? GENERAL
        : HERMITIAN;
  }
}

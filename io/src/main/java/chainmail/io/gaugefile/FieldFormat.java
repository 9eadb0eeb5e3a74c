package chainmail.io.gaugefile;

import java.util.Locale;

/** The formats of gauge files. Plain SciDAC files count as ILDG. */
public enum FieldFormat {
  ILDG,
  NERSC,
  MILC,
  OPENQCD,
  HIREP,
  SU2HMC;

  /** The name that users type and see. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package chainmail.io.config;

/** The largest input that is read. docs/study-file.md lists these. */
public final class Limits {
  public static final int FILE_BYTES = 4 << 20;
  static final int VALUES = 1_000_000;
  static final int NESTING = 32;
  static final int INCLUDES = 100;
  public static final int ENSEMBLES = 10_000;
  public static final int CHAINS_PER_ENSEMBLE = 100_000;
  public static final int CHAINS = 1_000_000;
  public static final int TRAJECTORIES = 1_000_000_000;
  public static final int COLOURS = 6;
  public static final int EXTENT = 1024;
  public static final long SITES = 1L << 28;
  public static final int FERMIONS = 16;
  public static final int FLAVOURS = 64;
  public static final int MONOMIALS = 128;
  public static final int LEVELS = 8;
  public static final int STEPS = 100_000;
  public static final int MEASUREMENTS = 100;
  public static final int OVERRIDES = 10_000;
  static final int NAME_LENGTH = 100;

  private Limits() {}
}

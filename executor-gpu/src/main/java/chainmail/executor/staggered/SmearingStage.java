package chainmail.executor.staggered;

import chainmail.executor.lattice.Field;

/**
 * The links after one stage of the smearing: {@code weight} times the matrices in {@code field}.
 *
 * @param isLong whether they span three sites
 */
public record SmearingStage(String name, Field field, double weight, boolean isLong) {}

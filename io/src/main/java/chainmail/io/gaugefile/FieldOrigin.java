package chainmail.io.gaugefile;

import java.util.OptionalLong;

/**
 * Where one of Chainmail's own fields comes from.
 *
 * @param theory the ensemble's theory as JSON
 * @param seed of the study; files of format 1 lack it
 * @param thermalised as in the table of trajectories; true where the file does not say
 */
public record FieldOrigin(
    String theory,
    String ensemble,
    int chain,
    long trajectory,
    OptionalLong seed,
    boolean thermalised) {}

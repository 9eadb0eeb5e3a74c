package chainmail.io.gaugefile;

/**
 * Where one of Chainmail's own fields comes from.
 *
 * @param theory the ensemble's theory as JSON
 */
public record FieldOrigin(String theory, String ensemble, int chain, long trajectory) {}

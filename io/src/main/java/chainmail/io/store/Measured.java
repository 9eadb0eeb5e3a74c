package chainmail.io.store;

import java.util.List;
import java.util.Map;

/**
 * The later measurements on one range of a segment's kept fields. By measurement, the lists give
 * indices into the range.
 *
 * @param done by any run
 * @param failed in this run; the next one tries again
 */
public record Measured(
    int run, Map<String, List<Integer>> done, Map<String, List<Integer>> failed) {}

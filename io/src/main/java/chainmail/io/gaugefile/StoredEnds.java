package chainmail.io.gaugefile;

import chainmail.io.field.GaugeField;
import chainmail.io.field.SliceIndex;
import chainmail.io.field.Slices;
import chainmail.io.field.UniformLinks;

/** What the links of a file show of the ends of time, when no theory says what they are. */
public enum StoredEnds {
  /** Nothing: time is periodic. */
  NONE,
  /** Zeros for the last time-like links, as openQCD and HiRep store an open boundary. */
  OPEN,
  /** An open or SF boundary in a layout that belongs to one code. */
  OF_ONE_CODE;

  /** The flag tells that the header's plaquette is not that of a periodic field. */
  static StoredEnds of(GaugeField stored, LinkCheck check, boolean headerHasEnds) {
    SliceIndex index = SliceIndex.of(stored);
    Slices slices = new Slices(stored);
    int t = stored.extents().t();
    boolean padded =
        UniformLinks.isPadding(index, slices.at(0)) && !UniformLinks.isPadding(index, slices.at(1));
    if (check.hasZeroEnd() && !padded) {
      return OPEN;
    }
    // Our own layout has unit links there. So has a cold start, which is told by its T + 1 slices.
    boolean cutByUnitLinks =
        UniformLinks.areUnit(index, slices.at(t - 1), 0)
            && (t % 2 == 1 || !UniformLinks.areUnit(index, slices.at((t - 1) / 2), 0));
    return padded || cutByUnitLinks || headerHasEnds ? OF_ONE_CODE : NONE;
  }
}
